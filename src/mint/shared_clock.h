/* Advancing the shared clock, which the worker and every minting backend do alike. */
#ifndef IDGEN_MINT_SHARED_CLOCK_H
#define IDGEN_MINT_SHARED_CLOCK_H

#include "compat.h"

typedef struct ClockReading
{
	int64 ms;
	int64 lead_ms; /* how far it is ahead of the wall clock */
} ClockReading;

/* Reads the real clock, and brings the shared one up to date. */
extern ClockReading shared_clock_advance(void);

/* Sleeps to the wall clock's next ms, or until a signal comes. */
extern void sleep_to_next_ms(void);

#endif
