/* Taking an id apart and putting one together. */
#include "compat.h"

#include "id/datum.h"
#include "id/unix_time.h"

IDGEN_FUNCTION(idgen_id_timestamp)
{
	Id id = PG_GETARG_ID(0);

	if (!id_has_time(id))
		PG_RETURN_NULL();
	PG_RETURN_TIMESTAMPTZ(unix_ms_to_timestamp(id_high(id)));
}

IDGEN_FUNCTION(idgen_id_writer)
{
	PG_RETURN_INT64((int64) id_writer(PG_GETARG_ID(0)));
}

IDGEN_FUNCTION(idgen_id_sequence)
{
	PG_RETURN_INT32((int32) id_sequence(PG_GETARG_ID(0)));
}

IDGEN_FUNCTION(idgen_make_id)
{
	int64 ms = id_ms_from_timestamp(PG_GETARG_TIMESTAMPTZ(0));
	int64 writer = checked_field("writer", PG_GETARG_INT64(1), ID_WRITER_MAX);
	int64 sequence = checked_field("sequence", PG_GETARG_INT32(2), ID_SEQUENCE_MAX);

	PG_RETURN_ID(id_from_fields(ms, (uint64) writer, (uint32) sequence));
}

IDGEN_FUNCTION(idgen_id_from_legacy)
{
	int64 ms = id_ms_from_timestamp(PG_GETARG_TIMESTAMPTZ(0));

	PG_RETURN_ID(id_from_halves(ms, (uint64) PG_GETARG_INT64(1)));
}

IDGEN_FUNCTION(idgen_id_shard)
{
	int32 shards = PG_GETARG_INT32(1);

	if (shards <= 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("number of shards must be greater than zero"));
	PG_RETURN_INT32((int32) id_shard(PG_GETARG_ID(0), (uint32) shards));
}
