/* The worker id and epoch of this database. */
#ifndef IDGEN_SNOWFLAKE_SETTINGS_H
#define IDGEN_SNOWFLAKE_SETTINGS_H

#include "compat.h"

#include "datatype/timestamp.h"

/* Checks an epoch that a caller gave, and rounds it down to the ms. */
extern int64 epoch_ms_from_timestamp(TimestampTz epoch);

/* This database's epoch; failing that, the one its data came with; failing that, the default. */
extern int64 database_epoch_ms(void);

#endif
