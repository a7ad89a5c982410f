#include "snowflake/state.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/relation.h"
#include "access/xact.h"
#include "access/xlog.h"
#include "catalog/pg_authid.h"
#include "commands/sequence.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/fmgrprotos.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"

#include "core/snowflake.h"

#define IDENTITY "snowflake_identity"
#define EPOCH "snowflake_epoch"
#define LEASE "snowflake_lease"
#define LEASE_RUN "snowflake_lease_run"

uint64 state_version;

/* The lease's sequence stands for all four: it is the one locked and watched. */
static Oid watched_sequence;

static void
on_invalidation(Datum unused, Oid relation)
{
	if (relation == InvalidOid || relation == watched_sequence)
		state_version++;
}

Oid
state_relation(Oid schema, const char *name)
{
	Oid relation = get_relname_relid(name, schema);

	if (!OidIsValid(relation))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("relation \"%s\" of extension idgen does not exist", name));
	return relation;
}

/* The SQL functions that read a sequence would keep a lock to the end of the transaction. */
static int64
read_sequence(Oid schema, const char *name)
{
	Relation sequence = relation_open(state_relation(schema, name), AccessShareLock);
	SysScanDesc scan = systable_beginscan(sequence, InvalidOid, false, NULL, 0, NULL);
	HeapTuple row = systable_getnext(scan);
	int64 value = ((Form_pg_sequence_data) GETSTRUCT(row))->last_value;

	systable_endscan(scan);
	relation_close(sequence, AccessShareLock);
	return value;
}

/* Callers have no right to the sequence.  An error restores the user with the transaction. */
static void
write_sequence(Oid sequence, int64 value)
{
	Oid user;
	int security_context;

	GetUserIdAndSecContext(&user, &security_context);
	SetUserIdAndSecContext(BOOTSTRAP_SUPERUSERID, security_context | SECURITY_LOCAL_USERID_CHANGE);
	DirectFunctionCall2(setval_oid, ObjectIdGetDatum(sequence), Int64GetDatum(value));
	SetUserIdAndSecContext(user, security_context);
}

/* Gives the sequence a new file, as ALTER SEQUENCE does, so that a rollback finds the old one. */
static void
replace_sequence(Oid schema, const char *name, int64 value)
{
	Oid sequence = state_relation(schema, name);

	LockRelationOid(sequence, AccessExclusiveLock);
	ResetSequence(sequence);
	CommandCounterIncrement();
	write_sequence(sequence, value);
}

SnowflakeState
state_lock(Oid function, LOCKMODE mode)
{
	SnowflakeState state = {.schema = get_func_namespace(function), .worker = NO_WORKER};
	Oid lease = state_relation(state.schema, LEASE);

	if (state_version == 0)
		CacheRegisterRelcacheCallback(on_invalidation, 0);
	if (watched_sequence != lease)
		state_version++;
	watched_sequence = lease;
	LockRelationOid(lease, mode);

	int64 identity = read_sequence(state.schema, IDENTITY);

	if (identity != 0)
	{
		state.worker = (int) (identity & SNOWFLAKE_WORKER_MAX);
		state.copied = identity >> SNOWFLAKE_WORKER_BITS != MyDatabaseId;
		state.epoch_ms = read_sequence(state.schema, EPOCH);
		state.lease_ms = read_sequence(state.schema, LEASE);
		state.lease_run = read_sequence(state.schema, LEASE_RUN);
	}
	return state;
}

void
state_unlock(const SnowflakeState *state, LOCKMODE mode)
{
	UnlockRelationOid(state_relation(state->schema, LEASE), mode);
}

void
state_store_lease(const SnowflakeState *state)
{
	Oid run = state_relation(state->schema, LEASE_RUN);
	Oid lease = state_relation(state->schema, LEASE);

	/* The lease goes last, so that nothing can fail between showing it and flushing it. */
	write_sequence(run, state->lease_run);
	write_sequence(lease, state->lease_ms);

	/* Ids leave the server before their transaction commits, and it may never. */
	XLogFlush(XactLastRecEnd);
}

void
state_replace(const SnowflakeState *state)
{
	replace_sequence(state->schema, IDENTITY,
					 (int64) MyDatabaseId << SNOWFLAKE_WORKER_BITS | state->worker);
	replace_sequence(state->schema, EPOCH, state->epoch_ms);
	replace_sequence(state->schema, LEASE, state->lease_ms);
	replace_sequence(state->schema, LEASE_RUN, state->lease_run);

	/* Later leases go to the new files, which a crash must therefore not undo. */
	ForceSyncCommit();
}
