/* Every fill this processor can run, against plain addition. */
#include "check.h"

#include "core/fill.h"

/* The buffer ends where the ids do, and the words before them must stay untouched. */
static void
check_fill(CpuLevel level, size_t skipped_words, Id first, size_t count)
{
	size_t words = skipped_words + 2 * count;
	uint64_t *buffer = calloc(words + (words == 0), sizeof(uint64_t));

	id_fill_using(level, (Id *) (buffer + skipped_words), first, count);
	for (size_t i = 0; i < skipped_words; i++)
		CHECK(buffer[i] == 0);
	for (size_t i = 0; i < count; i++)
		CHECK(id_load(buffer + skipped_words + 2 * i) == first + (Id) i);
	free(buffer);
}

static void
every_level_alignment_and_length(void)
{
	for (CpuLevel level = CPU_PORTABLE; level <= cpu_level(); level++)
		for (size_t skipped_words = 0; skipped_words < 8; skipped_words++)
			for (size_t count = 0; count < 100; count++)
			{
				check_fill(level, skipped_words, random_id() / 2, count);
				check_fill(level, skipped_words, ID_FIRST_TIMED - 40, count);
				check_fill(level, skipped_words, -40, count);
			}
}

int
main(void)
{
	RUN(every_level_alignment_and_length);
	return done_testing();
}
