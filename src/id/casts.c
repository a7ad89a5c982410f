/* Casts between infino_id and the integer types and bytea. */
#include "compat.h"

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

	if (VARSIZE_ANY_EXHDR(bytes) != sizeof(Id))
		ereport(ERROR, errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
				errmsg("cannot convert %d bytes to infino_id", (int) VARSIZE_ANY_EXHDR(bytes)),
				errdetail("An id is exactly 16 bytes."));
	PG_RETURN_ID(id_checked(id_load_big_endian(VARDATA_ANY(bytes))));
}

IDGEN_FUNCTION(idgen_id_to_bytea)
{
	bytea *bytes = palloc(VARHDRSZ + sizeof(Id));

	SET_VARSIZE(bytes, VARHDRSZ + sizeof(Id));
	id_store_big_endian(VARDATA(bytes), PG_GETARG_ID(0));
	PG_RETURN_BYTEA_P(bytes);
}
