/*
 * What a database stores to mint Snowflakes: four numbers, each in a sequence.
 *
 * The identity holds the database's OID beside the worker id, so that a copy
 * made with TEMPLATE can tell that the id is not its own.  It and the epoch are
 * their sequences' START values, which a script that copies or resets every
 * sequence does not touch.
 *
 * The lease is a ms that no issued id is later than.  It is on disk before any
 * id relies on it, whatever becomes of the transaction.  During the server run
 * that took it, the shared counter knows exactly how far ids got; any other
 * run must assume that the lease was used up.
 *
 * Changing the worker id replaces all four in the caller's transaction.
 */
#ifndef IDGEN_SNOWFLAKE_STATE_H
#define IDGEN_SNOWFLAKE_STATE_H

#include "compat.h"

#include "storage/lockdefs.h"

#define STATE_SCHEMA "idgen_snowflake"
#define NO_WORKER (-1)

typedef struct SnowflakeState
{
	int worker;  /* or NO_WORKER, in which case the rest is zero */
	bool copied; /* the worker id belongs to the database this one was copied from */
	int64 epoch_ms;
	int64 lease_ms; /* 0 if the worker id never minted */
	int64 lease_run;
} SnowflakeState;

/* Readers pass each other, renewals take turns, and a change waits for all of them. */
#define STATE_READ_LOCK AccessShareLock
#define STATE_RENEW_LOCK ShareUpdateExclusiveLock
#define STATE_CHANGE_LOCK AccessExclusiveLock

/* Locks and reads the state. */
extern SnowflakeState state_lock(LOCKMODE mode);
extern void state_unlock(LOCKMODE mode);

/* Stores the lease and its run for good, at once.  Needs STATE_RENEW_LOCK. */
extern void state_store_lease(const SnowflakeState *state);

/* Stores everything, if the transaction commits.  Needs STATE_CHANGE_LOCK until then. */
extern void state_replace(const SnowflakeState *state);

/*
 * Rises when the state may have been replaced or dropped.  What was read while
 * it had its present value is still good.  Never 0 after a state_lock().
 */
extern uint64 state_version;

#endif
