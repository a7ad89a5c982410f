#include "snowflake/settings.h"

#include "access/htup_details.h"
#include "access/xact.h"
#include "funcapi.h"
#include "miscadmin.h"

#include "core/snowflake.h"
#include "id/datum.h"
#include "id/unix_time.h"
#include "snowflake/history.h"

#define DEFAULT_EPOCH_MS INT64CONST(1700000000000)

int64
epoch_ms_from_timestamp(TimestampTz epoch)
{
	if (TIMESTAMP_NOT_FINITE(epoch))
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("Snowflake epoch must be finite"));
	return unix_ms_floor(epoch);
}

static int64
epoch_in_effect(const SnowflakeState *state)
{
	if (state->worker != NO_WORKER)
		return state->epoch_ms;

	History history = history_read(NO_WORKER);

	return history.last_change > 0 ? history.last_epoch_ms : DEFAULT_EPOCH_MS;
}

int64
database_epoch_ms(void)
{
	static int64 epoch_ms;
	static uint64 read_at_version;

	/* History can arrive without an invalidation, so an epoch from there lasts one statement. */
	static bool from_history = true;
	static TimestampTz read_in_statement;

	if (read_at_version != state_version ||
		(from_history && read_in_statement != GetCurrentStatementStartTimestamp()))
	{
		SnowflakeState state = state_lock(STATE_READ_LOCK);

		epoch_ms = epoch_in_effect(&state);
		read_at_version = state_version;
		from_history = state.worker == NO_WORKER;
		read_in_statement = GetCurrentStatementStartTimestamp();
		state_unlock(STATE_READ_LOCK);
	}
	return epoch_ms;
}

/* A dump or a publisher does not say whether its last worker id minted, so assume that it did. */
static void
check_epoch_may_change(const SnowflakeState *state, const History *history, int worker)
{
	bool inherited = state->worker == NO_WORKER && history->last_change > 0;

	if (!inherited && state->lease_ms == 0 && !history->any_minted)
		return;

	const char *epoch = pstrdup(timestamptz_to_str(unix_ms_to_timestamp(epoch_in_effect(state))));

	ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("cannot change the Snowflake epoch once ids were minted"),
			errdetail("Under another epoch, new ids could repeat old ones."),
			errhint("Keep the epoch: SELECT snowflake_set_worker(%d, '%s');", worker, epoch));
}

IDGEN_FUNCTION(idgen_snowflake_set_worker)
{
	PreventCommandIfReadOnly("snowflake_set_worker()");
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("Snowflake worker id and epoch must not be null"));

	int worker = (int) checked_field("worker id", PG_GETARG_INT32(0), SNOWFLAKE_WORKER_MAX);
	int64 epoch_ms = epoch_ms_from_timestamp(PG_GETARG_TIMESTAMPTZ(1));

	/* Applications may call this at every start, which must not hold up the ones running. */
	SnowflakeState before = state_lock(STATE_READ_LOCK);

	state_unlock(STATE_READ_LOCK);
	if (before.worker == worker && !before.copied && before.epoch_ms == epoch_ms)
		PG_RETURN_VOID();

	before = state_lock(STATE_CHANGE_LOCK);

	History history = history_read(worker);
	SnowflakeState after = {
		.worker = worker,
		.epoch_ms = epoch_ms,
		.lease_ms = Max(history.lease_ms, before.worker == worker ? before.lease_ms : 0),
	};

	if (epoch_ms != epoch_in_effect(&before))
		check_epoch_may_change(&before, &history, worker);
	history_append(history.last_change + 1, &before, &after);
	state_replace(&after);
	PG_RETURN_VOID();
}

IDGEN_FUNCTION(idgen_snowflake_status)
{
	SnowflakeState state = state_lock(STATE_READ_LOCK);
	Datum values[] = {
		Int32GetDatum(state.worker),
		TimestampTzGetDatum(unix_ms_to_timestamp(epoch_in_effect(&state))),
		TimestampTzGetDatum(unix_ms_to_timestamp(state.lease_ms)),
	};
	bool nulls[] = {state.worker == NO_WORKER || state.copied, false, state.lease_ms == 0};
	TupleDesc columns;

	state_unlock(STATE_READ_LOCK);
	get_call_result_type(fcinfo, NULL, &columns);
	return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), values, nulls));
}
