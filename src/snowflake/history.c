#include "snowflake/history.h"

#include "access/genam.h"
#include "access/heapam.h"
#include "access/table.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "utils/rel.h"

#include "id/unix_time.h"

#define HISTORY "history"

enum
{
	COLUMN_CHANGE,
	COLUMN_WORKER,
	COLUMN_EPOCH,
	COLUMN_PREVIOUS_WORKER,
	COLUMN_PREVIOUS_ISSUED_UNTIL,
	COLUMNS
};

/* The database's owner can alter the table, so its shape is checked before its rows are read. */
static Relation
open_history(LOCKMODE mode)
{
	static const Oid types[COLUMNS] = {INT4OID, INT4OID, TIMESTAMPTZOID, INT4OID, TIMESTAMPTZOID};
	Relation table = table_openrv(makeRangeVar(STATE_SCHEMA, HISTORY, -1), mode);
	bool intact = table->rd_tableam == GetHeapamTableAmRoutine() &&
				  RelationGetNumberOfAttributes(table) == COLUMNS;

	for (int column = 0; intact && column < COLUMNS; column++)
		intact = TupleDescAttr(RelationGetDescr(table), column)->atttypid == types[column];
	if (!intact)
		ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
				errmsg("table %s.%s is not as idgen made it", STATE_SCHEMA, HISTORY));
	return table;
}

History
history_read(int worker)
{
	History history = {0};
	Relation table = open_history(AccessShareLock);

	/* With no snapshot of its own, the scan sees every committed row at any isolation level. */
	SysScanDesc scan = systable_beginscan(table, InvalidOid, false, NULL, 0, NULL);
	HeapTuple row;

	while ((row = systable_getnext(scan)) != NULL)
	{
		Datum values[COLUMNS];
		bool nulls[COLUMNS];

		heap_deform_tuple(row, RelationGetDescr(table), values, nulls);
		if (DatumGetInt32(values[COLUMN_CHANGE]) > history.last_change)
		{
			history.last_change = DatumGetInt32(values[COLUMN_CHANGE]);
			history.last_epoch_ms = unix_ms_floor(DatumGetTimestampTz(values[COLUMN_EPOCH]));
		}
		if (nulls[COLUMN_PREVIOUS_ISSUED_UNTIL])
			continue;

		int64 lease_ms = unix_ms_floor(DatumGetTimestampTz(values[COLUMN_PREVIOUS_ISSUED_UNTIL]));

		history.any_minted = true;
		if (DatumGetInt32(values[COLUMN_PREVIOUS_WORKER]) == worker)
			history.lease_ms = Max(history.lease_ms, lease_ms);
	}
	systable_endscan(scan);
	table_close(table, AccessShareLock);
	return history;
}

void
history_append(int change, const SnowflakeState *before, const SnowflakeState *after)
{
	Relation table = open_history(RowExclusiveLock);
	Datum values[COLUMNS] = {
		[COLUMN_CHANGE] = Int32GetDatum(change),
		[COLUMN_WORKER] = Int32GetDatum(after->worker),
		[COLUMN_EPOCH] = TimestampTzGetDatum(unix_ms_to_timestamp(after->epoch_ms)),
		[COLUMN_PREVIOUS_WORKER] = Int32GetDatum(before->worker),
		[COLUMN_PREVIOUS_ISSUED_UNTIL] =
			TimestampTzGetDatum(unix_ms_to_timestamp(before->lease_ms)),
	};
	bool nulls[COLUMNS] = {
		[COLUMN_PREVIOUS_WORKER] = before->worker == NO_WORKER,
		[COLUMN_PREVIOUS_ISSUED_UNTIL] = before->lease_ms == 0,
	};

	simple_heap_insert(table, heap_form_tuple(RelationGetDescr(table), values, nulls));
	table_close(table, NoLock);
}
