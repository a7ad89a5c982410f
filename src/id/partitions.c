/*
 * Time partitions of a table that is PARTITION BY RANGE (id).
 *
 * Bounds are read from the catalog, never from names, so partitions made by
 * hand count too.  Changes are ordinary DDL run as the caller, so privileges,
 * event triggers and other extensions' hooks apply.
 */
#include "compat.h"

#include "access/htup_details.h"
#include "access/relation.h"
#include "catalog/pg_inherits.h"
#include "commands/defrem.h"
#include "executor/spi.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/partcache.h"
#include "utils/rel.h"
#include "utils/typcache.h"

#include "core/id_text.h"
#include "id/catalog.h"
#include "id/datum.h"
#include "id/time_grid.h"
#include "id/unix_time.h"

/* More than this in one call is a mistaken step, and would exhaust the lock table. */
#define MAX_STEPS 10000

#define MINVALUE (ID_MIN - 1)
#define MAXVALUE (ID_MAX + 1)

/* Holds the ids with from <= id < to.  The default partition has MAXVALUE for both. */
typedef struct Partition
{
	Oid table;
	Id from;
	Id to;
} Partition;

static char *
qualified_name(Oid table)
{
	return quote_qualified_identifier(get_namespace_name(get_rel_namespace(table)),
									  get_rel_name(table));
}

static Oid
owner_of(Oid table)
{
	Oid owner = GetSysCacheOid1(RELOID, Anum_pg_class_relowner, ObjectIdGetDatum(table));

	if (!OidIsValid(owner))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("relation with OID %u does not exist", table));
	return owner;
}

static bool
is_ranged_by_id(PartitionKey key, Oid id_type)
{
	return key != NULL && key->strategy == PARTITION_STRATEGY_RANGE && key->partnatts == 1 &&
		   key->partattrs[0] != 0 && getBaseType(key->parttypid[0]) == id_type &&
		   key->partopfamily[0] == lookup_type_cache(id_type, TYPECACHE_BTREE_OPFAMILY)->btree_opf;
}

static Id
bound_value(List *datums)
{
	PartitionRangeDatum *datum = linitial(datums);

	if (datum->kind == PARTITION_RANGE_DATUM_VALUE)
		return DatumGetId(castNode(Const, datum->value)->constvalue);
	return datum->kind == PARTITION_RANGE_DATUM_MINVALUE ? MINVALUE : MAXVALUE;
}

/* NULL if the table has just been detached. */
static Partition *
read_partition(Oid table)
{
	HeapTuple row = SearchSysCacheCopy1(RELOID, ObjectIdGetDatum(table));
	bool detached = true;
	Datum stored = row ? SysCacheGetAttr(RELOID, row, Anum_pg_class_relpartbound, &detached) : 0;

	if (detached)
		return NULL;

	PartitionBoundSpec *bounds = stringToNode(TextDatumGetCString(stored));
	Partition *partition = palloc(sizeof(Partition));

	partition->table = table;
	partition->from = bounds->is_default ? MAXVALUE : bound_value(bounds->lowerdatums);
	partition->to = bounds->is_default ? MAXVALUE : bound_value(bounds->upperdatums);
	return partition;
}

static int
compare_partitions(const ListCell *a, const ListCell *b)
{
	return id_compare(((Partition *) lfirst(a))->from, ((Partition *) lfirst(b))->from);
}

/* The partitions of the function's first argument, in order.  The lock is kept. */
static List *
read_partitions(FunctionCallInfo fcinfo, LOCKMODE lock)
{
	Oid parent = PG_GETARG_OID(0);
	Relation table = try_relation_open(parent, lock);
	List *partitions = NIL;
	ListCell *cell;

	if (table == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("relation with OID %u does not exist", parent));
	if (!is_ranged_by_id(RelationGetPartitionKey(table), id_type_beside(fcinfo->flinfo->fn_oid)))
		ereport(
			ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
			errmsg("\"%s\" is not partitioned by ranges of ids", RelationGetRelationName(table)),
			errhint("The table must be PARTITION BY RANGE on one column of type infino_id."));
	relation_close(table, NoLock);

	foreach (cell, find_inheritance_children(parent, NoLock))
	{
		Partition *partition = read_partition(lfirst_oid(cell));

		if (partition != NULL)
			partitions = lappend(partitions, partition);
	}
	list_sort(partitions, compare_partitions);
	return partitions;
}

/* The lock lets rows be read and written, but keeps the set of partitions as it is. */
static List *
read_partitions_to_change(FunctionCallInfo fcinfo)
{
	if (!has_privs_of_role(GetUserId(), owner_of(PG_GETARG_OID(0))))
		aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_TABLE, get_rel_name(PG_GETARG_OID(0)));
	return read_partitions(fcinfo, ShareUpdateExclusiveLock);
}

static void
run_ddl(const char *command)
{
	SPI_connect();
	if (SPI_execute(command, false, 0) != SPI_OK_UTILITY)
		elog(ERROR, "could not run: %s", command);
	SPI_finish();
}

static void
return_row(FunctionCallInfo fcinfo, Datum *values, bool *nulls)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
}

static void
return_value(FunctionCallInfo fcinfo, Datum value)
{
	bool null = false;

	return_row(fcinfo, &value, &null);
}

static Datum
time_of_bound(Id bound)
{
	return TimestampTzGetDatum(id_has_time(bound) ? unix_ms_to_timestamp(id_high(bound))
												  : DT_NOBEGIN);
}

IDGEN_FUNCTION(idgen_id_partitions)
{
	ListCell *cell;

	InitMaterializedSRF(fcinfo, 0);
	foreach (cell, read_partitions(fcinfo, AccessShareLock))
	{
		Partition *partition = lfirst(cell);
		bool is_default = partition->from == MAXVALUE;
		Datum values[] = {ObjectIdGetDatum(partition->table), time_of_bound(partition->from),
						  time_of_bound(partition->to),       IdGetDatum(partition->from),
						  IdGetDatum(partition->to),          BoolGetDatum(is_default)};
		bool nulls[] = {false,
						is_default,
						is_default,
						!id_in_range(partition->from),
						!id_in_range(partition->to),
						false};

		return_row(fcinfo, values, nulls);
	}
	return (Datum) 0;
}

static Oid
create_partition(Oid parent, TimeGrid grid, Id from, Id to)
{
	Oid schema = get_rel_namespace(parent);
	char *label = psprintf("p%s", time_grid_label(grid, id_high(from)));
	char *name = ChooseRelationName(get_rel_name(parent), NULL, label, schema, false);
	char *qualified = quote_qualified_identifier(get_namespace_name(schema), name);
	char from_text[ID_TEXT_SIZE];
	char to_text[ID_TEXT_SIZE];

	id_format(from, from_text);
	id_format(to, to_text);
	run_ddl(psprintf("CREATE TABLE %s PARTITION OF %s FOR VALUES FROM ('%s') TO ('%s')", qualified,
					 qualified_name(parent), from_text, to_text));

	/* Otherwise the owner could not drop what an administrator's job created. */
	if (owner_of(parent) != GetUserId())
		run_ddl(psprintf("ALTER TABLE %s OWNER TO %s", qualified,
						 quote_identifier(GetUserNameFromId(owner_of(parent), false))));
	return get_relname_relid(name, schema);
}

/* Creates a partition for each part of the grid's cell that `existing` leaves uncovered. */
static void
cover_cell(FunctionCallInfo fcinfo, List *existing, TimeGrid grid, int64 cell)
{
	Id from = id_from_halves(Max(time_grid_cell_start(grid, cell), 1), 0);
	Id end = id_from_halves(time_grid_cell_start(grid, cell + 1), 0);

	for (int i = 0; from < end; i++)
	{
		Partition *next = i < list_length(existing) ? list_nth(existing, i) : NULL;
		Id to = next != NULL ? Min(next->from, end) : end;

		if (from < to)
			return_value(fcinfo,
						 ObjectIdGetDatum(create_partition(PG_GETARG_OID(0), grid, from, to)));
		from = next != NULL ? Max(from, next->to) : end;
	}
}

IDGEN_FUNCTION(idgen_id_create_partitions)
{
	TimeGrid grid = time_grid_of(PG_GETARG_INTERVAL_P(1));
	TimestampTz since = PG_GETARG_TIMESTAMPTZ(2);
	TimestampTz until = PG_GETARG_TIMESTAMPTZ(3);

	if (TIMESTAMP_NOT_FINITE(since) || TIMESTAMP_NOT_FINITE(until) || until < since)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("\"since\" and \"until\" must be finite and in order"));

	int64 first = time_grid_cell(grid, Max(unix_ms_floor(since), 0));
	int64 last = time_grid_cell(grid, Max(unix_ms_floor(until - 1), 0));

	if (last - first >= MAX_STEPS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("cannot create %lld partitions at once", (long long) (last - first + 1)),
				errhint("Use a longer step, or a period of at most %d steps.", MAX_STEPS));

	List *existing = read_partitions_to_change(fcinfo);

	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	if (since == until || id_lower_bound(until) == ID_FIRST_TIMED)
		return (Datum) 0;
	for (int64 cell = first; cell <= last; cell++)
	{
		CHECK_FOR_INTERRUPTS();
		cover_cell(fcinfo, existing, grid, cell);
	}
	return (Datum) 0;
}

/* Returns the name it had. */
static char *
drop_partition(Oid parent, Oid table)
{
	/* In the order that DROP takes them, and before reading a name that could still change. */
	LockRelationOid(parent, AccessExclusiveLock);
	LockRelationOid(table, AccessExclusiveLock);

	char *name = qualified_name(table);
	bool foreign = get_rel_relkind(table) == RELKIND_FOREIGN_TABLE;

	/* DROP alone fails under any foreign key; DETACH fails only if a row is referenced. */
	run_ddl(psprintf("ALTER TABLE %s DETACH PARTITION %s", qualified_name(parent), name));
	run_ddl(psprintf("DROP %s %s", foreign ? "FOREIGN TABLE" : "TABLE", name));
	return name;
}

IDGEN_FUNCTION(idgen_id_drop_partitions)
{
	Id first_kept = id_lower_bound(PG_GETARG_TIMESTAMPTZ(1));
	ListCell *cell;

	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	foreach (cell, read_partitions_to_change(fcinfo))
	{
		Partition *partition = lfirst(cell);

		if (id_has_time(partition->from) && partition->to <= first_kept)
			return_value(fcinfo,
						 CStringGetTextDatum(drop_partition(PG_GETARG_OID(0), partition->table)));
	}
	return (Datum) 0;
}
