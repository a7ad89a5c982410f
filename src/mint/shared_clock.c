#include "mint/shared_clock.h"

#include "core/clock.h"
#include "mint/shared.h"
#include "mint/system_time.h"

#define LOGGED_STEP_MS 1000

/*
 * The lead only shrinks unless the wall clock steps back, so a lead well above
 * the known one is a new step.  Whoever records it logs it.
 */
static void
record_lead(SharedState *state, uint64 known_lead_ms, int64 lead_ms)
{
	int64 step_ms = lead_ms - (int64) known_lead_ms;

	if (step_ms != 0 &&
		pg_atomic_compare_exchange_u64(&state->known_lead_ms, &known_lead_ms, (uint64) lead_ms) &&
		step_ms > LOGGED_STEP_MS)
		ereport(LOG, errmsg("idgen: the system clock stepped back"),
				errdetail("The id clock is %.3f s ahead, and runs slowly until the two meet.",
						  (double) lead_ms / 1000));
}

static void
record_correction(SharedState *state, int64 step_ms)
{
	pg_atomic_fetch_add_u32(&state->corrections, 1);
	ereport(LOG, errmsg("idgen: the system clock was corrected by more than 24 hours"),
			errdetail("The id clock goes back %.3f s, and every connection takes a new writer.",
					  (double) step_ms / 1000));
}

ClockReading
shared_clock_advance(void)
{
	SharedState *state = shared_attach();

	for (;;)
	{
		/*
		 * Shared words are read before the time.  The other way round, a
		 * process that was delayed in between would see a step back.
		 */
		uint64 known_lead_ms = pg_atomic_read_u64(&state->known_lead_ms);

		pg_read_barrier();

		ClockWord seen = pg_atomic_read_u64(&state->clock);

		pg_read_barrier();

		int64 wall = wall_ms();
		ClockReading reading = {.ms = clock_word_ms(seen)};

		if (wall != reading.ms)
		{
			ClockWord next = clock_advance(seen, wall, monotonic_ms());

			if (next != seen && !pg_atomic_compare_exchange_u64(&state->clock, &seen, next))
				continue;
			if (clock_word_ms(next) < reading.ms)
				record_correction(state, reading.ms - clock_word_ms(next));
			reading.ms = clock_word_ms(next);
			reading.lead_ms = reading.ms - wall;
		}
		record_lead(state, known_lead_ms, reading.lead_ms);
		return reading;
	}
}

/* A latch's timeout is whole ms from now, which would drift across the boundary. */
void
sleep_to_next_ms(void)
{
	pg_usleep(1000 - (long) (system_time_ns(CLOCK_REALTIME) / 1000 % 1000));
}
