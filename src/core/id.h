/*
 * The 128-bit id.
 *
 *     127              64 63           24 23        0
 *     | unix ms (64)     | writer (40)   | seq (24) |
 *
 * An id is a signed integer of at most 38 decimal digits, so it is exactly a
 * numeric(38,0).  Values below 2^64 are "timeless": they are migrated keys,
 * not moments in the first ms of 1970.
 */
#ifndef IDGEN_CORE_ID_H
#define IDGEN_CORE_ID_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The server's allocator aligns to 8 bytes, and the compiler must not assume more. */
typedef __int128 Id __attribute__((aligned(8)));
typedef unsigned __int128 IdBits __attribute__((aligned(8)));

#define ID_SEQUENCE_BITS 24
#define ID_WRITER_BITS 40
#define ID_SEQUENCE_MAX ((UINT32_C(1) << ID_SEQUENCE_BITS) - 1)
#define ID_WRITER_MAX ((UINT64_C(1) << ID_WRITER_BITS) - 1)

/* 10^38 - 1 */
#define ID_MAX ((Id) UINT64_C(10000000000000000000) * UINT64_C(10000000000000000000) - 1)
#define ID_MIN (-ID_MAX)
#define ID_FIRST_TIMED ((Id) 1 << 64)

/* Consecutive ids. */
typedef struct IdSpan
{
	Id first;
	uint32_t count;
} IdSpan;

static inline bool
id_in_range(Id id)
{
	return id >= ID_MIN && id <= ID_MAX;
}

static inline Id
id_load(const void *unaligned)
{
	Id id;

	memcpy(&id, unaligned, sizeof(id));
	return id;
}

static inline void
id_store(void *unaligned, Id id)
{
	memcpy(unaligned, &id, sizeof(id));
}

static inline int
id_compare(Id a, Id b)
{
	return (a > b) - (a < b);
}

/* The ms of an id that has a time. */
static inline int64_t
id_high(Id id)
{
	return (int64_t) (id >> 64);
}

static inline uint64_t
id_low(Id id)
{
	return (uint64_t) id;
}

static inline Id
id_from_halves(int64_t high, uint64_t low)
{
	return (Id) ((IdBits) (uint64_t) high << 64 | low);
}

static inline bool
id_has_time(Id id)
{
	return id_high(id) > 0;
}

static inline uint64_t
id_writer(Id id)
{
	return id_low(id) >> ID_SEQUENCE_BITS;
}

static inline uint32_t
id_sequence(Id id)
{
	return (uint32_t) id & ID_SEQUENCE_MAX;
}

static inline Id
id_from_fields(int64_t ms, uint64_t writer, uint32_t sequence)
{
	return id_from_halves(ms, writer << ID_SEQUENCE_BITS | sequence);
}

static inline uint64_t
id_half_big_endian(uint64_t half)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	return half;
#else
	return __builtin_bswap64(half);
#endif
}

/* Any 16 bytes, so the result may be out of range. */
static inline Id
id_load_big_endian(const void *bytes)
{
	uint64_t halves[2];

	memcpy(halves, bytes, sizeof(halves));
	return id_from_halves((int64_t) id_half_big_endian(halves[0]), id_half_big_endian(halves[1]));
}

static inline void
id_store_big_endian(void *bytes, Id id)
{
	uint64_t halves[2] = {id_half_big_endian((uint64_t) id_high(id)),
						  id_half_big_endian(id_low(id))};

	memcpy(bytes, halves, sizeof(halves));
}

/* SplitMix64's output function, a bijection in which every bit moves every other. */
static inline uint64_t
id_mix(uint64_t x)
{
	x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
	return x ^ x >> 31;
}

/* Hash indexes, partitions and shards are laid out by this: it can never change. */
static inline uint64_t
id_hash(Id id, uint64_t seed)
{
	return id_mix(id_mix((uint64_t) id_high(id) ^ seed) ^ id_low(id));
}

/* With a seed of its own, so that the ids of one shard still spread over a hash table. */
static inline uint32_t
id_shard(Id id, uint32_t shards)
{
	return (uint32_t) (id_hash(id, UINT64_C(0x9e3779b97f4a7c15)) % shards);
}

/* b - a as a float, where a <= b.  The difference can exceed a signed 128-bit integer. */
static inline double
id_distance(Id a, Id b)
{
	return (double) ((IdBits) b - (IdBits) a);
}

#endif
