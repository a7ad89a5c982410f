/* A minimal test harness that prints TAP, and seeded random values. */
#ifndef IDGEN_TEST_CHECK_H
#define IDGEN_TEST_CHECK_H

#include <stdio.h>
#include <stdlib.h>

#include "core/id.h"

static int tests_run;
static int failed_checks;
static uint64_t random_state;

/* A failed check fails its test, which goes on.  Only the first few are printed. */
#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define RUN(test) run_test(test, #test)

static inline bool
check(bool holds, const char *condition, const char *file, int line)
{
	if (!holds && failed_checks++ < 10)
		fprintf(stderr, "# %s:%d: %s\n", file, line, condition);
	return holds;
}

/* Each test starts from the same seed: 1, or IDGEN_SEED. */
static inline void
run_test(void (*test)(void), const char *name)
{
	const char *seed = getenv("IDGEN_SEED");
	int failed_before = failed_checks;

	random_state = seed ? strtoull(seed, NULL, 10) : 1;
	test();
	printf("%s %d - %s\n", failed_checks == failed_before ? "ok" : "not ok", ++tests_run, name);
	fflush(stdout);
}

static inline int
done_testing(void)
{
	printf("1..%d\n", tests_run);
	return failed_checks != 0;
}

static inline uint64_t
random_u64(void)
{
	return id_mix(random_state += UINT64_C(0x9e3779b97f4a7c15));
}

static inline uint64_t
random_below(uint64_t limit)
{
	return (uint64_t) ((IdBits) random_u64() * limit >> 64);
}

/* Any id, with every magnitude about as likely. */
static inline Id
random_id(void)
{
	IdBits bits = (IdBits) random_u64() << 64;

	bits |= random_u64();

	Id magnitude = (Id) ((bits >> random_below(128)) % ((IdBits) ID_MAX + 1));

	return random_below(2) ? magnitude : -magnitude;
}

#endif
