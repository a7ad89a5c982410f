/* Comparison, hashing and arithmetic of ids. */
#include "compat.h"

#include "id/datum.h"

IDGEN_FUNCTION(idgen_id_eq)
{
	PG_RETURN_BOOL(PG_GETARG_ID(0) == PG_GETARG_ID(1));
}

IDGEN_FUNCTION(idgen_id_ne)
{
	PG_RETURN_BOOL(PG_GETARG_ID(0) != PG_GETARG_ID(1));
}

IDGEN_FUNCTION(idgen_id_lt)
{
	PG_RETURN_BOOL(PG_GETARG_ID(0) < PG_GETARG_ID(1));
}

IDGEN_FUNCTION(idgen_id_le)
{
	PG_RETURN_BOOL(PG_GETARG_ID(0) <= PG_GETARG_ID(1));
}

IDGEN_FUNCTION(idgen_id_gt)
{
	PG_RETURN_BOOL(PG_GETARG_ID(0) > PG_GETARG_ID(1));
}

IDGEN_FUNCTION(idgen_id_ge)
{
	PG_RETURN_BOOL(PG_GETARG_ID(0) >= PG_GETARG_ID(1));
}

IDGEN_FUNCTION(idgen_id_cmp)
{
	PG_RETURN_INT32(id_compare(PG_GETARG_ID(0), PG_GETARG_ID(1)));
}

IDGEN_FUNCTION(idgen_id_smaller)
{
	return PG_GETARG_DATUM(PG_GETARG_ID(0) <= PG_GETARG_ID(1) ? 0 : 1);
}

IDGEN_FUNCTION(idgen_id_larger)
{
	return PG_GETARG_DATUM(PG_GETARG_ID(0) >= PG_GETARG_ID(1) ? 0 : 1);
}

IDGEN_FUNCTION(idgen_id_hash)
{
	PG_RETURN_UINT32((uint32) id_hash(PG_GETARG_ID(0), 0));
}

IDGEN_FUNCTION(idgen_id_hash_extended)
{
	PG_RETURN_UINT64(id_hash(PG_GETARG_ID(0), (uint64) PG_GETARG_INT64(1)));
}

/* Twice the greatest id is more than 128 bits hold, so the range is not the only check. */
static Id
checked_sum(Id a, Id b)
{
	Id sum;

	if (__builtin_add_overflow(a, b, &sum))
		id_report_out_of_range();
	return id_checked(sum);
}

IDGEN_FUNCTION(idgen_id_add)
{
	PG_RETURN_ID(checked_sum(PG_GETARG_ID(0), PG_GETARG_ID(1)));
}

IDGEN_FUNCTION(idgen_id_subtract)
{
	PG_RETURN_ID(checked_sum(PG_GETARG_ID(0), -PG_GETARG_ID(1)));
}
