/* Sort keys never contradict the order of ids, and rarely tie on the ids of real tables. */
#include "check.h"
#include "core/id_abbrev.h"

#define COUNT 100000
#define NOW_MS INT64_C(1800000000000)
#define DAY_MS INT64_C(86400000)

static Id ids[COUNT];

static int
compare(const void *a, const void *b)
{
	return id_compare(id_load(a), id_load(b));
}

/* Checks the first `count` ids, seen in random order.  Returns how many tie with their neighbour.
 */
static int
count_ties(int count)
{
	IdAbbreviator state = {0};
	int ties = 0;

	for (int i = 0; i < count; i++)
	{
		Id *other = &ids[i + random_below(count - i)];
		Id id = *other;
		uint64_t key = id_abbreviate(&state, id);

		*other = ids[i];
		ids[i] = id;
		CHECK(id_abbreviate(&state, id) == key);
	}
	qsort(ids, count, sizeof(Id), compare);
	for (int i = 1; i < count; i++)
	{
		uint64_t before = id_abbreviate(&state, ids[i - 1]);
		uint64_t key = id_abbreviate(&state, ids[i]);

		CHECK(before <= key);
		ties += before == key && ids[i - 1] != ids[i];
	}
	return ties;
}

/* Near a power of two, where the keys change shape. */
static int64_t
random_step(int bits)
{
	int64_t step = (INT64_C(1) << random_below(bits)) + (int64_t) random_below(3) - 1;

	return random_below(2) ? step : -step;
}

static void
order_is_kept(void)
{
	for (int round = 0; round < 3000; round++)
	{
		ids[0] = round % 2 ? random_id() : id_from_halves(NOW_MS * (round % 4), random_u64());
		for (int i = 1; i < 200; i++)
		{
			Id near = ids[random_below(2) ? 0 : random_below(i)];
			Id id = near + (random_below(3) ? random_step(63) : id_from_halves(random_step(61), 0));

			ids[i] = id_in_range(id) && random_below(10) ? id : random_id();
		}
		count_ties(200);
	}
}

static uint64_t
writer_in_group(int group)
{
	return (uint64_t) group << (ID_WRITER_BITS - ID_ABBREV_GROUP_BITS) | 0x12345678;
}

static void
bulk_loads_do_not_tie(void)
{
	for (int i = 0; i < COUNT; i++)
		ids[i] = id_from_fields(NOW_MS, writer_in_group(9), i * 20);
	CHECK(count_ties(COUNT) == 0);

	/* Four writers, in loads that span seven years. */
	for (int i = 0; i < COUNT; i++)
		ids[i] =
			id_from_fields(NOW_MS + i / 4000 * 100 * DAY_MS, writer_in_group(i % 4), i % 4000 / 4);
	CHECK(count_ties(COUNT) == 0);
}

static void
migrated_keys_do_not_tie(void)
{
	for (int i = 0; i < COUNT; i++)
		ids[i] = (Id) (i - COUNT / 2) + (i % 2) * INT64_C(1000000000000000);
	CHECK(count_ties(COUNT) == 0);
	for (int i = 0; i < COUNT; i++)
		ids[i] = id_from_halves(NOW_MS + i / 100 * DAY_MS, i);
	CHECK(count_ties(COUNT) == 0);
}

static void
far_dates_do_not_tie(void)
{
	for (int i = 0; i < COUNT; i++)
		ids[i] = id_from_fields(NOW_MS * 5000 + i / 800, writer_in_group(200), i % 800);
	CHECK(count_ties(COUNT) == 0);
	for (int i = 0; i < COUNT; i++)
		ids[i] = id_from_halves((int64_t) random_below(id_high(ID_MAX)), random_u64());
	CHECK(count_ties(COUNT) == 0);
}

int
main(void)
{
	RUN(order_is_kept);
	RUN(bulk_loads_do_not_tie);
	RUN(migrated_keys_do_not_tie);
	RUN(far_dates_do_not_tie);
	return done_testing();
}
