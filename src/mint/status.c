/* idgen_status(): the generator and the clock, for an operator. */
#include "compat.h"

#include "access/htup_details.h"
#include "funcapi.h"

#include "id/unix_time.h"
#include "mint/mint.h"
#include "mint/shared.h"
#include "mint/shared_clock.h"

enum
{
	COLUMN_WRITER,
	COLUMN_CLOCK,
	COLUMN_CLOCK_AHEAD,
	COLUMN_WORKER_PID,
	COLUMN_WRITERS_TAKEN,
	COLUMN_CORRECTIONS,
	COLUMN_SHARED,
	COLUMNS
};

IDGEN_FUNCTION(idgen_status)
{
	uint64 writer = mint_writer();
	ClockReading clock = shared_clock_advance();
	uint32 worker_pid = pg_atomic_read_u32(&shared_state->worker_pid);
	Interval ahead = {.time = clock.lead_ms * 1000};
	Datum values[COLUMNS] = {
		[COLUMN_WRITER] = UInt64GetDatum(writer),
		[COLUMN_CLOCK] = TimestampTzGetDatum(unix_ms_to_timestamp(clock.ms)),
		[COLUMN_CLOCK_AHEAD] = IntervalPGetDatum(&ahead),
		[COLUMN_WORKER_PID] = UInt32GetDatum(worker_pid),
		[COLUMN_WRITERS_TAKEN] = UInt64GetDatum(pg_atomic_read_u64(&shared_state->writers_taken)),
		[COLUMN_CORRECTIONS] = UInt32GetDatum(pg_atomic_read_u32(&shared_state->corrections)),
		[COLUMN_SHARED] = BoolGetDatum(!shared_is_private()),
	};
	bool nulls[COLUMNS] = {[COLUMN_WORKER_PID] = worker_pid == 0};
	TupleDesc columns;

	get_call_result_type(fcinfo, NULL, &columns);
	return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), values, nulls));
}
