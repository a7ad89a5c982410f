/* Packs against a plain array, on streams of every shape that has its own coding or path. */
#include "test_pack.h"

#include "check.h"
#include "core/pack_text.h"

#define MS INT64_C(1798900000000)

typedef struct Ids
{
	Id *at;
	size_t count;
} Ids;

static size_t
random_count(void)
{
	static const size_t edges[] = {0, 1, 2, 127, 128, 129, 1023, 1024, 1025, 2048, 2049};

	if (random_below(3) == 0)
		return edges[random_below(sizeof(edges) / sizeof(*edges))];
	return random_below(random_below(2) ? 60 : 9000);
}

static uint64_t
random_scale(unsigned most_bits)
{
	return (uint64_t) 1 << random_below(most_bits + 1);
}

/* Ids as some backends might mint them, with every parameter drawn afresh. */
static Ids
random_stream(size_t count)
{
	Ids ids = {new_ids(count), count};
	uint64_t writers = random_below(3) == 0 ? 1 : random_scale(12);
	uint64_t writer_salt = random_u64();
	uint64_t writer_mask = random_below(4) == 0 ? random_scale(40) - 1 : ID_WRITER_MAX;
	uint64_t longest_run = random_below(2) ? 1 : random_scale(12);
	uint64_t runs_per_ms = random_scale(8);
	uint64_t ms_step = random_below(2) ? 1 : random_scale(44);
	uint32_t first_sequence = random_below(8) == 0 ? ID_SEQUENCE_MAX - random_below(3000) : 0;
	uint32_t sequence = first_sequence;
	int64_t ms = random_below(6) == 0 ? (int64_t) random_below(4) - 2 : MS;
	bool anything = random_below(12) == 0;

	for (size_t i = 0; i < count;)
	{
		uint64_t writer = id_mix(writer_salt + random_below(writers)) & writer_mask;

		if (random_below(runs_per_ms) == 0)
		{
			ms += 1 + (int64_t) random_below(ms_step);
			sequence = first_sequence;
		}
		/* A sequence that overflows carries into the writer, as sums of ids may. */
		for (uint64_t run = 1 + random_below(longest_run); run > 0 && i < count; run--)
			ids.at[i++] = anything ? random_id() : id_from_fields(ms, writer, 0) + sequence++;
	}
	return ids;
}

static int
compare_ids(const void *a, const void *b)
{
	return id_compare(id_load(a), id_load(b));
}

static Ids
as_set(Ids ids)
{
	Ids set = {new_ids(ids.count), 0};

	memcpy(set.at, ids.at, ids.count * sizeof(Id));
	qsort(set.at, ids.count, sizeof(Id), compare_ids);
	for (size_t i = 0; i < ids.count; i++)
		if (i == 0 || set.at[i] != set.at[set.count - 1])
			set.at[set.count++] = set.at[i];
	return set;
}

/* Some of the ids: nearly all, about half or very few, singly or in stretches. */
static Ids
random_sample(Ids ids)
{
	static const uint64_t per_1000[] = {1000, 999, 900, 500, 500, 200, 10, 1};
	Ids sample = {new_ids(ids.count), 0};
	uint64_t share = per_1000[random_below(8)];
	uint64_t stretch = random_below(2) ? 1 : random_scale(12);
	bool keep = random_below(2);

	for (size_t i = 0; i < ids.count; i++)
	{
		if (random_below(stretch) == 0)
			keep = random_below(1000) < share;
		if (keep)
			sample.at[sample.count++] = ids.at[i];
	}
	return sample;
}

/* Moves each id up to `reach` places. */
static void
shuffle(Ids ids, size_t reach)
{
	for (size_t i = 1; i < ids.count; i++)
	{
		size_t other = i - random_below((i < reach ? i : reach) + 1);
		Id id = ids.at[i];

		ids.at[i] = ids.at[other];
		ids.at[other] = id;
	}
}

static Ids
random_ids(size_t count)
{
	Ids ids = random_stream(count);

	if (random_below(2))
		ids = random_below(2) ? as_set(ids) : random_sample(as_set(ids));
	if (random_below(6) == 0)
		shuffle(ids, random_scale(14));
	for (size_t i = 1, repeats = random_below(6) == 0; repeats && i < ids.count;
		 i += 1 + random_below(9))
		ids.at[i] = ids.at[i - 1];
	return ids;
}

static Pack
packed(Ids ids)
{
	return pack_from_value(&host, pack_from_ids(&host, ids.at, ids.count));
}

/* The same ids, often with short blocks among them. */
static Pack
packed_in_pieces(Ids ids)
{
	size_t cut = random_below(ids.count + 1);
	Pack front = packed((Ids){ids.at, cut});
	Pack back = packed((Ids){ids.at + cut, ids.count - cut});

	return pack_from_value(&host, pack_concatenate(&front, &back));
}

static void
test_round_trip(void)
{
	/* Each coding, with runs of each kind: listed, marked or none. */
	int seen[4][3] = {{0}};

	for (int round = 0; round < 1500; round++, release_all())
	{
		Ids ids = random_ids(random_count());
		Pack pack = packed(ids);
		PackBlock block;

		CHECK(pack_holds(&pack, ids.at, ids.count));
		if (ids.count == 0)
			continue;
		pack_block_at(&pack, 0, &block);
		seen[block.shape.coding][block.shape.runs == block.count
									 ? 2
									 : !pack_runs_are_listed(block.shape.runs, block.count)]++;
	}
	for (PackCoding coding = PACK_FIXED; coding <= PACK_BITMAP; coding++)
		CHECK(seen[coding][0] + seen[coding][1] > 0 && seen[coding][2] > 0);
	CHECK(seen[PACK_WIDE][0] > 0);
}

static void
test_extreme_ids(void)
{
	const Id edges[] = {ID_MIN,     -ID_FIRST_TIMED, -1,    0, INT64_MAX,
						UINT64_MAX, ID_FIRST_TIMED,  ID_MAX};

	for (unsigned chosen = 0; chosen < 256; chosen++, release_all())
	{
		Ids ids = {new_ids(8), 0};

		for (int i = 0; i < 8; i++)
			if (chosen >> i & 1)
				ids.at[ids.count++] = edges[i];
		CHECK(value_holds(pack_from_ids(&host, ids.at, ids.count), ids.at, ids.count));
		shuffle(ids, 8);
		CHECK(value_holds(pack_from_ids(&host, ids.at, ids.count), ids.at, ids.count));
	}
}

static void
test_slices_and_concatenation(void)
{
	for (int round = 0; round < 400; round++, release_all())
	{
		Ids ids = random_ids(random_count());
		Pack pack = packed_in_pieces(ids);
		Pack plain = packed(ids);
		uint32_t from = random_below(ids.count + 1);
		uint32_t to = from + random_below(ids.count - from + 1);
		PackWriter writer;

		CHECK(pack_holds(&pack, ids.at, ids.count));
		CHECK(pack_compare(&pack, &plain) == 0);
		pack_writer_init(&writer, &host);
		pack_writer_add_slice(&writer, &pack, from, to);
		CHECK(value_holds(pack_writer_finish(&writer), ids.at + from, to - from));

		Pack prefix = packed((Ids){ids.at, to});

		CHECK(pack_compare(&prefix, &pack) == -(to < ids.count));
		if (to < ids.count && ids.at[to] < ID_MAX)
		{
			ids.at[to]++;

			Pack greater = packed((Ids){ids.at, to + 1});

			CHECK(pack_compare(&greater, &pack) == 1 && pack_compare(&pack, &greater) == -1);
		}
	}
}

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

static size_t bytes_fetched;

/* Gives each region its own exactly sized copy, and frees the one before. */
typedef struct SlicedPack
{
	Pack pack;
	const uint8_t *bytes;
	void *held[PACK_REGIONS];
} SlicedPack;

static const uint8_t *
fetch_copy(Pack *pack, PackRegion region, uint32_t offset, uint32_t length)
{
	SlicedPack *sliced = (SlicedPack *) pack;

	if (sliced->held[region])
		test_release(sliced->held[region]);
	bytes_fetched += length;
	return sliced->held[region] = memcpy(test_resize(NULL, length), sliced->bytes + offset, length);
}

static void
test_large_pack_is_read_in_part(void)
{
	for (int ragged = 0; ragged < 2; ragged++, release_all())
	{
		Ids ids = {new_ids(400000), 400000};

		for (size_t i = 0; i < ids.count; i++)
			ids.at[i] = id_from_fields(MS + (int64_t) i * 9 + (int64_t) random_below(9),
									   random_below(4), 0);

		Pack front = packed((Ids){ids.at, ragged ? 700 : 1024});
		Pack back = packed((Ids){ids.at + front.count, ids.count - front.count});
		Pack whole = pack_from_value(&host, pack_concatenate(&front, &back));
		SlicedPack sliced = {
			{.host = &host, .fetch = fetch_copy, .size = whole.size}, whole.bytes, {0}};

		CHECK(whole.is_ragged == ragged && whole.size > 300000);
		CHECK(pack_holds(&whole, ids.at, ids.count));
		CHECK(!pack_open(&sliced.pack));
		for (uint32_t i = 0; i < ids.count; i += 509)
		{
			bytes_fetched = 0;
			CHECK(pack_get(&sliced.pack, i) == ids.at[i]);
			CHECK(pack_find(&sliced.pack, ids.at[i]) == (int32_t) i);
			CHECK(bytes_fetched < 10000);
		}
		CHECK(value_holds(pack_combine(SET_UNION, &sliced.pack, &back), ids.at, ids.count));
	}
}

static void
add_runs(PackWriter *writer, uint32_t count)
{
	for (int64_t ms = MS; count > 0; ms++)
	{
		uint32_t length = count < ID_SEQUENCE_MAX ? count : ID_SEQUENCE_MAX;

		pack_writer_add_run(writer, id_from_fields(ms, 5, 0), length);
		count -= length;
	}
}

static void
test_count_limit(void)
{
	static PackWriter writer;

	pack_writer_init(&writer, &host);
	add_runs(&writer, PACK_MAX_IDS);

	Pack full = pack_from_value(&host, pack_writer_snapshot(&writer));

	CHECK(full.is_set && full.count == PACK_MAX_IDS);
	CHECK(pack_find(&full, id_from_fields(MS + 5, 5, 77)) == 5 * (int32_t) ID_SEQUENCE_MAX + 77);
	pack_writer_add_run(&writer, 1, 1);
	failure_expected = true;
	if (setjmp(on_failure) == 0)
		CHECK(!pack_writer_finish(&writer).memory);
	failure_expected = false;
	CHECK(last_fault == PACK_TOO_LARGE);
	release_all();
}

static void
test_damaged_bytes(void)
{
	for (int round = 0; round < 150; round++)
	{
		Ids ids = random_ids(round % 5 == 0 ? 1024 + random_below(1500) : random_below(200));
		Pack original = packed_in_pieces(ids);
		uint8_t *bytes = memcpy(malloc(original.size), original.bytes, original.size);
		uint8_t *damaged = malloc(original.size);

		original.bytes = bytes;
		for (uint32_t at = 0; at < original.size;
			 at += at < 90 ? 1 : 1 + random_below(original.size / 20))
		{
			Pack truncated = {.host = &host, .bytes = damaged + original.size - at, .size = at};

			memcpy(damaged + original.size - at, bytes, at);
			CHECK(refused_or_consistent(truncated.bytes, at, &original));
			memcpy(damaged, bytes, original.size);
			damaged[at] ^= random_below(2) ? 1U << random_below(8) : 1 + random_below(255);
			CHECK(refused_or_consistent(damaged, original.size, &original));
			release_all();
		}
		free(bytes);
		free(damaged);
	}
}

static PackTextStatus
parse_status(const char *text)
{
	PackWriter writer;

	pack_writer_init(&writer, &host);
	return pack_parse_literal(text, strlen(text), &writer).status;
}

static void
test_literals(void)
{
	for (int round = 0; round < 100; round++, release_all())
	{
		Ids ids = random_ids(random_count());
		Pack pack = packed(ids);
		char *text = test_resize(NULL, pack_literal_size(pack.count));
		PackWriter writer;

		pack_format_literal(&pack, text);
		pack_writer_init(&writer, &host);
		CHECK(pack_parse_literal(text, strlen(text), &writer).status == PACK_TEXT_OK);
		CHECK(value_holds(pack_writer_finish(&writer), ids.at, ids.count));
	}
	CHECK(parse_status(" { \"1\" ,\n-2 } ") == PACK_TEXT_OK);
	CHECK(parse_status("{1,Null}") == PACK_TEXT_NULL);
	CHECK(parse_status("{1 2}") == PACK_TEXT_BAD_ID);
	CHECK(parse_status("{\"}") == PACK_TEXT_BAD_ID);
	for (const char *const *text =
			 (const char *const[]){"", "{", "}", "1", "{1,}", "{,}", "{{1}}", NULL};
		 *text; text++)
		CHECK(parse_status(*text) == PACK_TEXT_MALFORMED);
}

int
main(void)
{
	RUN(test_round_trip);
	RUN(test_extreme_ids);
	RUN(test_slices_and_concatenation);
	RUN(test_set_operations);
	RUN(test_single_edits_keep_blocks_half_full);
	RUN(test_builder);
	RUN(test_builder_memory_follows_packed_size);
	RUN(test_large_pack_is_read_in_part);
	RUN(test_count_limit);
	RUN(test_damaged_bytes);
	RUN(test_literals);
	return done_testing();
}
