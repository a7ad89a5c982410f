/*
 * A generator's whole state is the last id it gave.  Its ids strictly
 * increase, and so are unique as long as its writer is.
 */
#ifndef IDGEN_CORE_GENERATOR_H
#define IDGEN_CORE_GENERATOR_H

#include "core/id.h"

typedef struct Generator
{
	Id last;
} Generator;

static inline Generator
generator_start(uint64_t writer)
{
	return (Generator){.last = id_from_fields(0, writer, 0)};
}

/*
 * Reserves up to `wanted` (at least 1) consecutive ids dated `ms`, which must
 * be positive and no earlier than the last id's.  Gives none if that ms is
 * used up.
 */
static inline IdSpan
generator_reserve(Generator *generator, int64_t ms, uint64_t wanted)
{
	Id last = generator->last;
	bool same_ms = ms == id_high(last);
	uint32_t room = same_ms ? ID_SEQUENCE_MAX - id_sequence(last) : ID_SEQUENCE_MAX + 1;

	if (room == 0)
		return (IdSpan){.count = 0};

	uint32_t count = wanted < room ? (uint32_t) wanted : room;
	uint64_t first = same_ms ? id_low(last) + 1 : id_low(last) & ~(uint64_t) ID_SEQUENCE_MAX;

	generator->last = id_from_halves(ms, first + count - 1);
	return (IdSpan){.first = id_from_halves(ms, first), .count = count};
}

/*
 * The nth writer of a server run.  With an odd stride the first 2^40 all
 * differ, and with a random base each is uniformly random.
 */
static inline uint64_t
generator_nth_writer(uint64_t base, uint64_t stride, uint64_t n)
{
	return (base + (stride | 1) * n) & ID_WRITER_MAX;
}

#endif
