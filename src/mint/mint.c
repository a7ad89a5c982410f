#include "mint/mint.h"

#include "core/generator.h"
#include "id/datum.h"
#include "id/unix_time.h"
#include "mint/backend_clock.h"

static Generator generator;
static bool has_writer;
static uint32 corrections_at_writer;

/*
 * Makes the generator fit for the clock's `ms`.  Uniqueness needs a new writer
 * only when the clock is behind this backend's last id; a backend that slept
 * through a correction changes too, at the start of an ms so as to keep order.
 */
static void
check_writer(int64 ms)
{
	uint32 corrections = pg_atomic_read_u32(&shared_state->corrections);
	int64 last_ms = id_high(generator.last);

	if (!has_writer || ms < last_ms || (ms > last_ms && corrections != corrections_at_writer))
	{
		generator = generator_start(shared_take_writer());
		has_writer = true;
		corrections_at_writer = corrections;
	}
}

static pg_noinline IdSpan
reserve_from(int64 ms, uint64 wanted)
{
	for (;;)
	{
		check_writer(ms);

		IdSpan span = generator_reserve(&generator, ms, wanted);

		if (span.count > 0)
			return span;
		ms = backend_clock_wait_past(ms);
	}
}

IdSpan
mint_reserve(uint64 wanted)
{
	return reserve_from(backend_clock_refresh(), wanted);
}

uint64
mint_writer(void)
{
	check_writer(backend_clock_refresh());
	return id_writer(generator.last);
}

uint64
mint_checked_count(int64 count)
{
	if (count < 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("number of ids must not be negative"));
	return (uint64) count;
}

IDGEN_FUNCTION(idgen_gen_id)
{
	int64 ms = backend_clock_read(fcinfo->flinfo);

	if (likely(ms == id_high(generator.last)))
	{
		IdSpan span = generator_reserve(&generator, ms, 1);

		if (likely(span.count > 0))
			PG_RETURN_ID(span.first);
	}
	PG_RETURN_ID(reserve_from(ms, 1).first);
}

/*
 * Callers can come back to any ms, so the writer and sequence alone must be
 * unique: the sequence never restarts, and its end takes a new writer.
 */
IDGEN_FUNCTION(idgen_gen_id_at)
{
	static uint64 writer;
	static uint32 sequence = ID_SEQUENCE_MAX;
	int64 ms = id_ms_from_timestamp(PG_GETARG_TIMESTAMPTZ(0));

	if (sequence == ID_SEQUENCE_MAX)
	{
		writer = shared_take_writer();
		sequence = 0;
	}
	else
		sequence++;
	PG_RETURN_ID(id_from_fields(ms, writer, sequence));
}
