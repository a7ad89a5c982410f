/* Between timestamptz and the unix milliseconds in an id. */
#ifndef IDGEN_ID_UNIX_TIME_H
#define IDGEN_ID_UNIX_TIME_H

#include "compat.h"

#include "utils/timestamp.h"

#include "core/id.h"

/* timestamptz counts microseconds from 2000. */
#define UNIX_MS_OF_2000 ((int64) (POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * SECS_PER_DAY * 1000)

/* The first ms that timestamptz cannot hold. */
#define UNIX_MS_END (END_TIMESTAMP / 1000 + UNIX_MS_OF_2000)

/* Rounds down, also before 2000.  `time` must be finite. */
static inline int64
unix_ms_floor(TimestampTz time)
{
	return time / 1000 - (time % 1000 < 0) + UNIX_MS_OF_2000;
}

/* Gives infinity past timestamptz's range.  `ms` must not lie before that range. */
static inline TimestampTz
unix_ms_to_timestamp(int64 ms)
{
	return ms >= UNIX_MS_END ? DT_NOEND : (ms - UNIX_MS_OF_2000) * 1000;
}

/* The ms field of an id dated `time`; an error if no id can have that date. */
static inline int64
id_ms_from_timestamp(TimestampTz time)
{
	if (TIMESTAMP_NOT_FINITE(time) || unix_ms_floor(time) <= 0)
		ereport(
			ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
			errmsg("timestamp out of range for an id"),
			errdetail("An id's time is finite and no earlier than 1970-01-01 00:00:00.001 UTC."));
	return unix_ms_floor(time);
}

/* The least id dated `time` or later.  It is never timeless. */
static inline Id
id_lower_bound(TimestampTz time)
{
	if (time <= unix_ms_to_timestamp(1))
		return ID_FIRST_TIMED;
	return id_from_halves(time >= END_TIMESTAMP ? UNIX_MS_END : unix_ms_floor(time + 999), 0);
}

/* The greatest id dated `time` or earlier; if there is none, the greatest timeless id. */
static inline Id
id_upper_bound(TimestampTz time)
{
	return TIMESTAMP_IS_NOEND(time) ? ID_MAX : id_lower_bound(time + 1) - 1;
}

#endif
