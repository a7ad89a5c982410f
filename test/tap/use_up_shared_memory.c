/* Loading this takes the server's spare shared memory, as an overgrown lock table can. */
#include "postgres.h"

#include "fmgr.h"
#include "storage/shmem.h"

PG_MODULE_MAGIC;

void
_PG_init(void) /* NOLINT(bugprone-reserved-identifier) */
{
	while (ShmemAllocNoError(1) != NULL)
		continue;
}
