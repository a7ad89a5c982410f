/* This backend's generator, on the shared clock. */
#ifndef IDGEN_MINT_MINT_H
#define IDGEN_MINT_MINT_H

#include "compat.h"

#include "core/id.h"

/*
 * Reserves between 1 and `wanted` (at least 1) consecutive fresh ids, after a
 * look at the real clock.  May wait for the next ms.
 */
extern IdSpan mint_reserve(uint64 wanted);

/* The writer of this backend's next id. */
extern uint64 mint_writer(void);

/* Checks a caller's count of ids to mint. */
extern uint64 mint_checked_count(int64 count);

#endif
