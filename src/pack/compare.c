/*
 * Ordering and hashing of packs.  Both go by the ids, since the same ids can
 * be cut into blocks and coded in many ways.
 */
#include "pack/datum.h"

/* With `equality_only`, any result but 0 just means that they differ. */
static int
compare_arguments(FunctionCallInfo fcinfo, bool equality_only)
{
	PackReader readers[2];

	pack_reader_init(&readers[0]);
	pack_reader_init(&readers[1]);

	Pack *left = pack_read(&readers[0], PG_GETARG_DATUM(0));
	Pack *right = pack_read(&readers[1], PG_GETARG_DATUM(1));
	int order = equality_only && left->count != right->count ? 1 : pack_compare(left, right);

	pack_reader_release(&readers[0]);
	pack_reader_release(&readers[1]);
	return order;
}

IDGEN_FUNCTION(idgen_pack_cmp)
{
	PG_RETURN_INT32(compare_arguments(fcinfo, false));
}

IDGEN_FUNCTION(idgen_pack_eq)
{
	PG_RETURN_BOOL(compare_arguments(fcinfo, true) == 0);
}

IDGEN_FUNCTION(idgen_pack_ne)
{
	PG_RETURN_BOOL(compare_arguments(fcinfo, true) != 0);
}

IDGEN_FUNCTION(idgen_pack_lt)
{
	PG_RETURN_BOOL(compare_arguments(fcinfo, false) < 0);
}

IDGEN_FUNCTION(idgen_pack_le)
{
	PG_RETURN_BOOL(compare_arguments(fcinfo, false) <= 0);
}

IDGEN_FUNCTION(idgen_pack_gt)
{
	PG_RETURN_BOOL(compare_arguments(fcinfo, false) > 0);
}

IDGEN_FUNCTION(idgen_pack_ge)
{
	PG_RETURN_BOOL(compare_arguments(fcinfo, false) >= 0);
}

/* Hash indexes and partitions are laid out by this: it can never change. */
static uint64
hash_pack(Datum datum, uint64 seed)
{
	PackReader reader;
	PackCursor cursor;
	uint64 hash = seed;
	Id id;

	pack_reader_init(&reader);
	pack_cursor_init(&cursor, pack_read(&reader, datum));
	while (pack_cursor_next(&cursor, &id))
		hash = hash * UINT64_C(0x9e3779b97f4a7c15) + id_hash(id, seed) + 1;
	pack_reader_release(&reader);
	return id_mix(hash);
}

IDGEN_FUNCTION(idgen_pack_hash)
{
	PG_RETURN_UINT32((uint32) hash_pack(PG_GETARG_DATUM(0), 0));
}

IDGEN_FUNCTION(idgen_pack_hash_extended)
{
	PG_RETURN_UINT64(hash_pack(PG_GETARG_DATUM(0), PG_GETARG_INT64(1)));
}
