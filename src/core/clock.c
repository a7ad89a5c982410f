#include "core/clock.h"

#define TICK_MASK ((UINT64_C(1) << CLOCK_TICK_BITS) - 1)

ClockWord
clock_advance(ClockWord word, int64_t wall_ms, int64_t monotonic_ms)
{
	uint64_t tick = (uint64_t) (monotonic_ms / CLOCK_MS_PER_CREEP_TICK) & TICK_MASK;
	int64_t ms = clock_word_ms(word);

	/* An id of ms 0 would carry no time. */
	int64_t next = wall_ms < 1 ? 1 : wall_ms;

	if (next < ms && ms - next <= CLOCK_MAX_LEAD_MS)
		next = ms + (int64_t) ((tick - word) & TICK_MASK);
	if (next > CLOCK_MS_MAX)
		next = CLOCK_MS_MAX;
	return next == ms ? word : (uint64_t) next << CLOCK_TICK_BITS | tick;
}
