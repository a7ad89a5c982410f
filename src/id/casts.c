/* Casts between infino_id and the integer types and bytea. */
#include "compat.h"

#include "port/pg_bswap.h"

#include "id/datum.h"

IDGEN_FUNCTION(idgen_id_from_int2)
{
	PG_RETURN_ID(PG_GETARG_INT16(0));
}

IDGEN_FUNCTION(idgen_id_from_int4)
{
	PG_RETURN_ID(PG_GETARG_INT32(0));
}

IDGEN_FUNCTION(idgen_id_from_int8)
{
	PG_RETURN_ID(PG_GETARG_INT64(0));
}

IDGEN_FUNCTION(idgen_id_to_int8)
{
	Id id = PG_GETARG_ID(0);

	if (id < PG_INT64_MIN || id > PG_INT64_MAX)
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE), errmsg("bigint out of range"));
	PG_RETURN_INT64((int64) id);
}

IDGEN_FUNCTION(idgen_id_from_bytea)
{
	bytea *bytes = PG_GETARG_BYTEA_PP(0);
	uint64 halves[2];

	if (VARSIZE_ANY_EXHDR(bytes) != sizeof(halves))
		ereport(ERROR, errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
				errmsg("cannot convert %d bytes to infino_id", (int) VARSIZE_ANY_EXHDR(bytes)),
				errdetail("An id is exactly 16 bytes."));
	memcpy(halves, VARDATA_ANY(bytes), sizeof(halves));
	PG_RETURN_ID(id_checked(id_from_halves((int64) pg_ntoh64(halves[0]), pg_ntoh64(halves[1]))));
}

IDGEN_FUNCTION(idgen_id_to_bytea)
{
	Id id = PG_GETARG_ID(0);
	uint64 halves[2] = {pg_hton64((uint64) id_high(id)), pg_hton64(id_low(id))};
	bytea *bytes = palloc(VARHDRSZ + sizeof(halves));

	SET_VARSIZE(bytes, VARHDRSZ + sizeof(halves));
	memcpy(VARDATA(bytes), halves, sizeof(halves));
	PG_RETURN_BYTEA_P(bytes);
}
