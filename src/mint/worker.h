/* The background worker that ticks the shared clock each ms while minting is heavy. */
#ifndef IDGEN_MINT_WORKER_H
#define IDGEN_MINT_WORKER_H

#include "compat.h"

/* idgen.clock_worker */
extern bool clock_worker_enabled;

/* Keeps the worker running, or tries to start it.  Never waits for it, and never fails. */
extern void clock_worker_request(void);

#endif
