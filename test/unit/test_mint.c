/* The clock's rules and the generator, with time as an argument. */
#include "check.h"

#include "core/clock.h"
#include "core/generator.h"

#define T INT64_C(1767225600000)
#define HOUR INT64_C(3600000)

static int64_t
ms_after_step(int64_t step_ms, int64_t elapsed_ms)
{
	return clock_word_ms(
		clock_advance(clock_advance(0, T, 0), T + step_ms + elapsed_ms, elapsed_ms));
}

static void
clock_follows_the_wall_forwards(void)
{
	CHECK(ms_after_step(0, 0) == T);
	CHECK(ms_after_step(0, 5) == T + 5);
	CHECK(ms_after_step(9000 * HOUR, 0) == T + 9000 * HOUR);
}

static void
clock_creeps_up_to_a_day_and_returns_beyond(void)
{
	CHECK(ms_after_step(-5, 0) == T);
	CHECK(ms_after_step(-HOUR, 1600) == T + 100);
	CHECK(ms_after_step(-24 * HOUR, 0) == T);
	CHECK(ms_after_step(-24 * HOUR - 1, 0) == T - 24 * HOUR - 1);
}

static void
clock_stays_in_range_on_an_absurd_wall(void)
{
	CHECK(clock_word_ms(clock_advance(0, -5, 0)) == 1);
	CHECK(clock_word_ms(clock_advance(0, INT64_MAX, 0)) == CLOCK_MS_MAX);
}

/* However often it is read, and across the tick's wrap, it is caught after 16/15 of the step. */
static void
creep_does_not_depend_on_the_readers(void)
{
	for (int round = 0; round < 200; round++)
	{
		int64_t start = (INT64_C(16) << CLOCK_TICK_BITS) - 16 * (int64_t) random_below(1000);
		uint64_t longest_gap = 1 + random_below(100);
		ClockWord word = clock_advance(0, T, start);
		int64_t elapsed = 0;

		for (; elapsed < 15900; elapsed += 1 + (int64_t) random_below(longest_gap))
		{
			word = clock_advance(word, T - 15000 + elapsed, start + elapsed);
			CHECK(clock_word_ms(word) == T + elapsed / 16);
		}
		CHECK(clock_word_ms(clock_advance(word, T + 1100, start + 16100)) == T + 1100);
	}
}

static void
ids_ascend_through_random_steps(void)
{
	Generator generator = generator_start(ID_WRITER_MAX);
	ClockWord word = 0;
	int64_t wall = T;
	int64_t monotonic = 0;
	Id last = 0;
	int exhausted = 0;

	for (int i = 0; i < 1000000; i++)
	{
		int64_t elapsed = (int64_t) random_below(3);
		uint64_t wanted = 1 + (random_u64() >> (38 + random_below(26)));

		monotonic += elapsed;
		wall += elapsed + (random_below(1000) ? 0 : (int64_t) random_below(20000) - 10000);
		word = clock_advance(word, wall, monotonic);
		CHECK(clock_word_ms(word) >= wall);

		IdSpan span = generator_reserve(&generator, clock_word_ms(word), wanted);

		if (span.count == 0)
		{
			CHECK(id_sequence(last) == ID_SEQUENCE_MAX && id_high(last) == clock_word_ms(word));
			exhausted++;
			continue;
		}
		CHECK(span.first == last + 1 || (span.first > last && id_sequence(span.first) == 0));
		last = span.first + span.count - 1;
		CHECK(span.count == wanted || id_sequence(last) == ID_SEQUENCE_MAX);
		CHECK(id_writer(last) == ID_WRITER_MAX && id_high(last) == clock_word_ms(word));
	}
	CHECK(exhausted > 0);
}

/* Two writers are equal only if they agree in their low 20 bits. */
static void
writers_do_not_repeat(void)
{
	enum
	{
		COUNT = 1 << 20
	};
	static bool seen[COUNT];
	uint64_t base = random_u64();
	uint64_t even_stride = random_u64() << 30;

	for (uint64_t n = 0; n < COUNT; n++)
	{
		uint64_t writer = generator_nth_writer(base, even_stride, n);

		CHECK(writer <= ID_WRITER_MAX && !seen[writer % COUNT]);
		seen[writer % COUNT] = true;
	}
}

int
main(void)
{
	RUN(clock_follows_the_wall_forwards);
	RUN(clock_creeps_up_to_a_day_and_returns_beyond);
	RUN(clock_stays_in_range_on_an_absurd_wall);
	RUN(creep_does_not_depend_on_the_readers);
	RUN(ids_ascend_through_random_steps);
	RUN(writers_do_not_repeat);
	return done_testing();
}
