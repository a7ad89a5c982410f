/* The Snowflake layout and counter. */
#include "check.h"

#include "core/clock.h"
#include "core/snowflake.h"

static void
fields_round_trip(void)
{
	CHECK(snowflake_from_fields(5000, 7, 42) == 20971548714);
	CHECK(snowflake_from_fields(SNOWFLAKE_MS_MAX, 1023, 4095) == INT64_MAX);
	for (int i = 0; i < 10000; i++)
	{
		int64_t id = (int64_t) (random_u64() >> 1);

		CHECK(snowflake_from_fields(snowflake_ms(id), snowflake_worker(id),
									snowflake_sequence(id)) == id);
	}
}

/* The clock wanders both ways; the model counts the ids given in the highest ms. */
static void
counter_gives_each_ms_4096_ids_once(void)
{
	SnowflakeCounter counter = snowflake_counter_spent(1000);
	int64_t highest_ms = 1000;
	int given = 4096;
	int64_t ms = 999;
	int refused_when_full = 0;

	for (int i = 0; i < 2000000; i++)
	{
		SnowflakeCounter next;

		if (random_below(3000) == 0)
			ms += (int64_t) random_below(4) - 1;
		if (ms > highest_ms)
		{
			highest_ms = ms;
			given = 0;
		}

		bool expected = ms == highest_ms && given < 4096;

		CHECK(snowflake_counter_next(counter, ms, &next) == expected);
		refused_when_full += ms == highest_ms && !expected;
		if (!expected)
			continue;
		CHECK(snowflake_counter_ms(next) == ms && snowflake_sequence((int64_t) next) == given++);
		counter = next;
	}
	CHECK(refused_when_full > 0);
}

static void
the_wait_is_what_the_clock_takes(void)
{
	const int64_t start = 1000000;

	for (int i = 0; i < 2000; i++)
	{
		int64_t lead = (int64_t) random_below(3000);
		int64_t gain = 1 + (int64_t) random_below(300);
		ClockWord word = clock_advance(0, start, 0);
		int64_t waited = 0;

		for (; clock_word_ms(word) < start + gain; waited++)
			word = clock_advance(word, start - lead + waited + 1, waited + 1);
		CHECK(llabs(waited - clock_time_to_gain(gain, lead)) <= CLOCK_MS_PER_CREEP_TICK);
	}
}

int
main(void)
{
	RUN(fields_round_trip);
	RUN(counter_gives_each_ms_4096_ids_once);
	RUN(the_wait_is_what_the_clock_takes);
	return done_testing();
}
