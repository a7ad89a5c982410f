/* What the backends of one server run share.  Everything in it is lock-free. */
#ifndef IDGEN_MINT_SHARED_H
#define IDGEN_MINT_SHARED_H

#include "compat.h"

#include "port/atomics.h"

typedef struct SharedState
{
	/* Read for every id, so it shares its cache line with nothing that is often written. */
	pg_atomic_uint64 clock; /* a ClockWord */
	pg_atomic_uint64 known_lead_ms;
	pg_atomic_uint32 corrections;

	uint64 writer_base;
	uint64 writer_stride;
	pg_atomic_uint64 writers_taken pg_attribute_aligned(64);

	/* In monotonic ms. */
	pg_atomic_uint64 last_heavy_minting;
	pg_atomic_uint64 next_worker_launch;
	pg_atomic_uint32 worker_pid;

	pg_atomic_uint32 snowflake_segment; /* a dsm_handle, once a Snowflake was minted */
} SharedState;

/* NULL until shared_attach(). */
extern SharedState *shared_state;

/*
 * Sets shared_state and returns it.  If the server has no shared memory to
 * give, the state is private to this backend for good.
 */
extern SharedState *shared_attach(void);
extern bool shared_is_private(void);

/* A writer that this server run has not used. */
extern uint64 shared_take_writer(void);

#endif
