/* Passing ids to and from the function manager, and the errors every id function shares. */
#ifndef IDGEN_ID_DATUM_H
#define IDGEN_ID_DATUM_H

#include "compat.h"

#include "core/id.h"

static inline Id
DatumGetId(Datum datum)
{
	return id_load(DatumGetPointer(datum));
}

static inline Datum
IdGetDatum(Id id)
{
	void *stored = palloc(sizeof(id));

	id_store(stored, id);
	return PointerGetDatum(stored);
}

#define PG_GETARG_ID(n) DatumGetId(PG_GETARG_DATUM(n))
#define PG_RETURN_ID(id) return IdGetDatum(id)

static inline void
id_report_out_of_range(void)
{
	ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE), errmsg("infino_id out of range"),
			errdetail("An id has at most 38 digits."));
}

static inline Id
id_checked(Id id)
{
	if (unlikely(!id_in_range(id)))
		id_report_out_of_range();
	return id;
}

/* Checks an argument that goes into a bit field. */
static inline int64
checked_field(const char *name, int64 value, int64 max)
{
	if (value < 0 || value > max)
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("%s %lld is out of range", name, (long long) value),
				errdetail("It must be between 0 and %lld.", (long long) max));
	return value;
}

#endif
