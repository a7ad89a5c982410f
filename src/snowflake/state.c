#include "snowflake/state.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/relation.h"
#include "access/xact.h"
#include "access/xlog.h"
#include "catalog/namespace.h"
#include "catalog/pg_authid.h"
#include "catalog/pg_sequence.h"
#include "commands/sequence.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "storage/lmgr.h"
#include "utils/fmgrprotos.h"
#include "utils/inval.h"
#include "utils/syscache.h"

#include "core/snowflake.h"

#define IDENTITY "identity"
#define EPOCH "epoch"
#define LEASE "lease"
#define LEASE_RUN "lease_run"

uint64 state_version;

/* The lease's sequence stands for all four: it is the one locked and watched. */
static Oid lease_sequence;

static void
on_invalidation(Datum unused, Oid relation)
{
	if (relation == InvalidOid || relation == lease_sequence)
		state_version++;
}

static Oid
find_sequence(char *name, LOCKMODE mode)
{
	return RangeVarGetRelid(makeRangeVar(STATE_SCHEMA, name, -1), mode, false);
}

static int64
read_start(char *name)
{
	HeapTuple row = SearchSysCache1(SEQRELID, ObjectIdGetDatum(find_sequence(name, NoLock)));

	if (!HeapTupleIsValid(row))
		elog(ERROR, "cache lookup failed for sequence %s", name);

	int64 start = ((Form_pg_sequence) GETSTRUCT(row))->seqstart;

	ReleaseSysCache(row);
	return start;
}

/* The SQL functions that read a sequence would keep a lock to the end of the transaction. */
static int64
read_value(char *name)
{
	Relation sequence = relation_open(find_sequence(name, NoLock), AccessShareLock);
	SysScanDesc scan = systable_beginscan(sequence, InvalidOid, false, NULL, 0, NULL);
	HeapTuple row = systable_getnext(scan);
	int64 value = ((Form_pg_sequence_data) GETSTRUCT(row))->last_value;

	systable_endscan(scan);
	relation_close(sequence, AccessShareLock);
	return value;
}

/* Callers have no right to the sequences.  An error restores the user with the transaction. */
static void
write_as_superuser(void (*write)(const SnowflakeState *), const SnowflakeState *state)
{
	Oid user;
	int security_context;

	GetUserIdAndSecContext(&user, &security_context);
	SetUserIdAndSecContext(BOOTSTRAP_SUPERUSERID, security_context | SECURITY_LOCAL_USERID_CHANGE);
	write(state);
	SetUserIdAndSecContext(user, security_context);
}

SnowflakeState
state_lock(LOCKMODE mode)
{
	SnowflakeState state = {.worker = NO_WORKER};
	Oid lease = find_sequence(LEASE, mode);

	if (state_version == 0)
		CacheRegisterRelcacheCallback(on_invalidation, 0);
	if (lease_sequence != lease)
		state_version++;
	lease_sequence = lease;

	int64 identity = read_start(IDENTITY);

	if (identity != 0)
	{
		state.worker = (int) (identity & SNOWFLAKE_WORKER_MAX);
		state.copied = identity >> SNOWFLAKE_WORKER_BITS != MyDatabaseId;
		state.epoch_ms = read_start(EPOCH);
		state.lease_ms = read_value(LEASE);
		state.lease_run = read_value(LEASE_RUN);
	}
	return state;
}

void
state_unlock(LOCKMODE mode)
{
	UnlockRelationOid(lease_sequence, mode);
}

/* The lease goes last, so that nothing can fail between showing it and flushing it. */
static void
write_lease(const SnowflakeState *state)
{
	DirectFunctionCall2(setval_oid, ObjectIdGetDatum(find_sequence(LEASE_RUN, NoLock)),
						Int64GetDatum(state->lease_run));
	DirectFunctionCall2(setval_oid, ObjectIdGetDatum(lease_sequence),
						Int64GetDatum(state->lease_ms));
}

void
state_store_lease(const SnowflakeState *state)
{
	write_as_superuser(write_lease, state);

	/* Ids leave the server before their transaction commits, and it may never. */
	XLogFlush(XactLastRecEnd);
}

static void
alter_sequence(char *name, char *option, int64 value)
{
	AlterSeqStmt *statement = makeNode(AlterSeqStmt);

	statement->sequence = makeRangeVar(STATE_SCHEMA, name, -1);
	statement->options =
		list_make1(makeDefElem(option, (Node *) makeFloat(psprintf(INT64_FORMAT, value)), -1));
	AlterSequence(NULL, statement);
	CommandCounterIncrement();
}

/*
 * RESTART gives a sequence a new file.  So a rollback finds the old lease, and
 * the commit, which drops the old file, is always flushed.
 */
static void
write_everything(const SnowflakeState *state)
{
	alter_sequence(IDENTITY, "start",
				   (int64) MyDatabaseId << SNOWFLAKE_WORKER_BITS | state->worker);
	alter_sequence(EPOCH, "start", state->epoch_ms);
	alter_sequence(LEASE, "restart", state->lease_ms);
	alter_sequence(LEASE_RUN, "restart", state->lease_run);
}

void
state_replace(const SnowflakeState *state)
{
	write_as_superuser(write_everything, state);
}
