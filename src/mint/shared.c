#include "mint/shared.h"

#include "miscadmin.h"
#include "storage/lwlock.h"
#include "storage/shmem.h"
#if HAVE_NAMED_DSM_SEGMENTS
#include "storage/dsm_registry.h"
#endif

#include "core/generator.h"

/*
 * A newer library can be loaded while the server runs, and finds the segment
 * that the older one made.  So the size is fixed, and new fields go at the end
 * and start as zero.
 */
#define SEGMENT_NAME "idgen"
#define SEGMENT_SIZE 512
StaticAssertDecl(sizeof(SharedState) <= SEGMENT_SIZE, "the shared state outgrew its segment");

SharedState *shared_state;

static SharedState private_state;

/* Drawn before any lock is taken, as a failure must not leave a half-made segment. */
static uint64 random_words[2];

static void
initialize(void *memory)
{
	SharedState *state = memory;

	pg_atomic_init_u64(&state->clock, 0);
	pg_atomic_init_u64(&state->known_lead_ms, 0);
	pg_atomic_init_u32(&state->corrections, 0);
	state->writer_base = random_words[0];
	state->writer_stride = random_words[1];
	pg_atomic_init_u64(&state->writers_taken, 0);
	pg_atomic_init_u64(&state->last_heavy_minting, 0);
	pg_atomic_init_u64(&state->next_worker_launch, 0);
	pg_atomic_init_u32(&state->worker_pid, 0);
	pg_atomic_init_u32(&state->snowflake_segment, 0);
}

static void
initialize_segment(void *segment)
{
	memset(segment, 0, SEGMENT_SIZE);
	initialize(segment);
}

#if HAVE_NAMED_DSM_SEGMENTS

static SharedState *
find_segment(void)
{
	bool found;

	return GetNamedDSMSegment(SEGMENT_NAME, SEGMENT_SIZE, initialize_segment, &found);
}

#else

/*
 * Takes the segment from the slack that the server leaves in its main shared
 * memory.  NULL if an overgrown lock table has used that up.
 */
static SharedState *
find_segment(void)
{
	MemoryContext context = CurrentMemoryContext;
	uint32 holdoff_count = InterruptHoldoffCount;
	SharedState *volatile segment = NULL;

	LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
	PG_TRY();
	{
		bool found;

		segment = ShmemInitStruct(SEGMENT_NAME, SEGMENT_SIZE, &found);
		if (!found)
			initialize_segment(segment);
	}
	PG_CATCH();
	{
		if (geterrcode() != ERRCODE_OUT_OF_MEMORY)
			PG_RE_THROW();
		MemoryContextSwitchTo(context);
		FlushErrorState();

		/* The error zeroed the count, but the lock is still held. */
		InterruptHoldoffCount = holdoff_count + 1;
	}
	PG_END_TRY();
	LWLockRelease(AddinShmemInitLock);

	if (segment == NULL)
		ereport(LOG, errmsg("idgen found no free shared memory"),
				errdetail("This connection uses its own clock and an independent random writer."));
	return segment;
}

#endif

SharedState *
shared_attach(void)
{
	if (shared_state != NULL)
		return shared_state;

	if (!pg_strong_random(random_words, sizeof(random_words)))
		ereport(ERROR, errcode(ERRCODE_INTERNAL_ERROR),
				errmsg("could not generate a random writer"));

	if (IsUnderPostmaster)
		shared_state = find_segment();
	if (shared_state == NULL)
	{
		initialize(&private_state);
		shared_state = &private_state;
	}
	return shared_state;
}

bool
shared_is_private(void)
{
	return shared_attach() == &private_state;
}

uint64
shared_take_writer(void)
{
	SharedState *state = shared_attach();

	return generator_nth_writer(state->writer_base, state->writer_stride,
								pg_atomic_fetch_add_u64(&state->writers_taken, 1));
}
