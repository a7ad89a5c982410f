/*
 * 64-bit sort keys for ids: if key(a) < key(b) then a < b, and equal ids have
 * equal keys.  A sort is fast when few distinct ids share a key.
 *
 * The keys adapt to the first ids seen, so they compare only with keys from
 * the same IdAbbreviator.
 */
#ifndef IDGEN_CORE_ID_ABBREV_H
#define IDGEN_CORE_ID_ABBREV_H

#include "core/id.h"

#define ID_ABBREV_GROUP_BITS 8

/* Starts as all zeros, which stands for "none seen yet". */
typedef struct IdAbbreviator
{
	int64_t first_ms;
	/* Of the writers that share their top bits, the first seen, with a sequence of 0. */
	uint64_t first_writer[1 << ID_ABBREV_GROUP_BITS];
} IdAbbreviator;

extern uint64_t id_abbreviate(IdAbbreviator *state, Id id);

#endif
