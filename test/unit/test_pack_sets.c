/* Set operations and the aggregates' builder, against a plain array. */
#include "random_packs.h"

static Ids
model_combine(PackOperation operation, Ids all, Ids left, Ids right)
{
	Ids result = {new_ids(all.count), 0};

	for (size_t i = 0, l = 0, r = 0; i < all.count; i++)
	{
		bool in_left = l < left.count && left.at[l] == all.at[i];
		bool in_right = r < right.count && right.at[r] == all.at[i];

		if (operation == SET_UNION ? in_left || in_right
								   : in_left && in_right == (operation == SET_INTERSECTION))
			result.at[result.count++] = all.at[i];
		l += in_left;
		r += in_right;
	}
	return result;
}

static void
test_set_operations(void)
{
	static const PackOperation operations[] = {SET_UNION, SET_INTERSECTION, SET_DIFFERENCE};

	for (int round = 0; round < 700; round++, release_all())
	{
		Ids all = as_set(random_stream(random_count() * (round % 8 == 0 ? 4 : 1)));
		Ids left = random_sample(all);
		Ids right = random_sample(all);
		Pack a = round % 2 ? packed(left) : packed_in_pieces(left);
		Pack b = round % 3 ? packed(right) : packed_in_pieces(right);

		for (int i = 0; i < 3; i++)
		{
			Ids expected = model_combine(operations[i], all, left, right);

			CHECK(value_holds(pack_combine(operations[i], &a, &b), expected.at, expected.count));
			if (operations[i] == SET_INTERSECTION)
				CHECK(pack_overlaps(&a, &b) == (expected.count > 0));
			if (operations[i] == SET_DIFFERENCE)
				CHECK(pack_contains(&b, &a) == (expected.count == 0));
		}
	}
}

static void
test_between(void)
{
	for (int round = 0; round < 300; round++, release_all())
	{
		Ids ids = random_ids(random_count());
		Pack pack = packed_in_pieces(ids);
		Id least = ids.count ? ids.at[random_below(ids.count)] - random_below(2) : 0;
		Id greatest = ids.count ? ids.at[random_below(ids.count)] + random_below(2) : 0;
		size_t kept = 0;

		for (size_t i = 0; i < ids.count; i++)
			if (ids.at[i] >= least && ids.at[i] <= greatest)
				ids.at[kept++] = ids.at[i];
		CHECK(value_holds(pack_between(&pack, least, greatest), ids.at, kept));
	}
}

static void
test_single_edits_keep_blocks_half_full(void)
{
	Ids all = as_set(random_stream(12000));
	bool *present = memset(test_resize(NULL, all.count), 0, all.count);
	PackValue value = pack_from_ids(&host, NULL, 0);

	for (int round = 0; round < 9000; round++)
	{
		size_t i = random_below(all.count);
		Pack set = pack_from_value(&host, value);
		PackValue single = pack_from_ids(&host, &all.at[i], 1);
		Pack one = pack_from_value(&host, single);
		PackValue edited = pack_combine(present[i] ? SET_DIFFERENCE : SET_UNION, &set, &one);

		CHECK(set.blocks <= set.count / 512 + 1);
		present[i] = !present[i];
		test_release(single.memory);
		test_release(value.memory);
		value = edited;
	}

	size_t count = 0;

	for (size_t i = 0; i < all.count; i++)
		if (present[i])
			all.at[count++] = all.at[i];
	CHECK(value_holds(value, all.at, count));
	release_all();
}

static void
test_builder(void)
{
	for (int round = 0; round < 120; round++, release_all())
	{
		Ids ids = random_ids(random_count() * (round % 4 == 0 ? 12 : 1));
		bool as_a_set = round % 3 != 0;
		PackBuilder builder;

		pack_builder_init(&builder, &host, as_a_set);
		for (size_t done = 0, stage = 0; stage < 4; stage++)
		{
			size_t end = stage == 3 ? ids.count : done + random_below(ids.count - done + 1);

			if (as_a_set && random_below(3) == 0)
			{
				Pack piece = packed((Ids){ids.at + done, end - done});

				pack_builder_add_pack(&builder, &piece);
				done = end;
			}
			while (done < end)
				pack_builder_add(&builder, ids.at[done++]);

			Ids expected = as_a_set ? as_set((Ids){ids.at, done}) : (Ids){ids.at, done};

			pack_builder_settle(&builder);

			PackValue result = pack_builder_result(&builder);

			CHECK(!pack_from_value(&host, result).is_ragged);
			CHECK(value_holds(result, expected.at, expected.count));
		}
	}
}

static void
test_builder_memory_follows_packed_size(void)
{
	PackBuilder builder;

	pack_builder_init(&builder, &host, true);
	pack_builder_add(&builder, 1);
	CHECK(peak_bytes <= 32);

	/* Three million ids in stretches of 256, each backwards; as an array they take 48 MB. */
	for (int i = 0; i < 3000000; i++)
		pack_builder_add(&builder, id_from_fields(MS + i / 512, 7, (i ^ 255) % 512));
	pack_builder_settle(&builder);

	PackValue set = pack_builder_result(&builder);

	CHECK(pack_from_value(&host, set).count == 3000001);
	CHECK(peak_bytes < 1000000);
	pack_builder_release(&builder);
	test_release(set.memory);
	CHECK(allocated_bytes == 0);
	release_all();
}

int
main(void)
{
	RUN(test_set_operations);
	RUN(test_between);
	RUN(test_single_edits_keep_blocks_half_full);
	RUN(test_builder);
	RUN(test_builder_memory_follows_packed_size);
	return done_testing();
}
