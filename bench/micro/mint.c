/* Minting in C, with the extension's generator, fill and clock calls.  Prints seconds an id. */
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/fill.h"
#include "core/generator.h"
#include "mint/system_time.h"

#define BATCH 1024
#define BATCHES 100000
#define SINGLE_IDS 20000000
#define ROUNDS 7

/* Makes the compiler treat the memory as read. */
#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

static _Atomic ClockWord *shared_clock;

/* Where palloc puts an array's elements: on a multiple of 8 only. */
static Id *
batch_buffer(void)
{
	static _Alignas(64) uint64_t words[2 * BATCH + 1];

	return (Id *) (words + 1);
}

static int64_t
read_clock(void)
{
	return clock_word_ms(atomic_load_explicit(shared_clock, memory_order_relaxed));
}

static int64_t
advance_clock(void)
{
	ClockWord seen = atomic_load(shared_clock);

	atomic_compare_exchange_strong(shared_clock, &seen,
								   clock_advance(seen, wall_ms(), monotonic_ms()));
	return read_clock();
}

static IdSpan
reserve(Generator *generator, int64_t ms, uint64_t wanted)
{
	IdSpan span;

	while ((span = generator_reserve(generator, ms, wanted)).count == 0)
		ms = advance_clock();
	return span;
}

static double
mint_batches(int level)
{
	Generator generator = generator_start((uint64_t) getpid());
	Id *ids = batch_buffer();

	for (int i = 0; i < BATCHES; i++)
	{
		IdSpan span = reserve(&generator, read_clock(), BATCH);

		id_fill_using(level, ids, span.first, span.count);
		KEEP(ids);

		/* In the server the worker ticks the clock; here no core is free for one. */
		if (i % 512 == 0)
			advance_clock();
	}
	return (double) BATCH * BATCHES;
}

static double
mint_batches_in_two_processes(int level)
{
	if (fork() == 0)
	{
		mint_batches(level);
		_exit(0);
	}

	double count = mint_batches(level);

	wait(NULL);
	return 2 * count;
}

static double
mint_singly(int check_staleness)
{
	Generator generator = generator_start(1);
	int64_t tick = 0;

	for (int i = 0; i < SINGLE_IDS; i++)
	{
		if (check_staleness && kernel_tick() != tick)
		{
			tick = kernel_tick();
			advance_clock();
		}
		batch_buffer()[0] = reserve(&generator, read_clock(), 1).first;
		KEEP(batch_buffer());
	}
	return SINGLE_IDS;
}

static void
report(const char *name, double (*mint)(int), int argument)
{
	double best = 1;

	for (int round = 0; round < ROUNDS; round++)
	{
		advance_clock();

		int64_t start = system_time_ns(CLOCK_MONOTONIC);
		double count = mint(argument);
		double seconds = (double) (system_time_ns(CLOCK_MONOTONIC) - start) / 1e9 / count;

		best = seconds < best ? seconds : best;
	}
	printf("%s\t%g\n", name, best);
}

int
main(void)
{
	static const char *const level_names[] = {"scalar", "AVX2", "AVX-512"};

	shared_clock = mmap(NULL, sizeof(*shared_clock), PROT_READ | PROT_WRITE,
						MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (shared_clock == MAP_FAILED)
		return 1;

	for (CpuLevel level = CPU_PORTABLE; level <= cpu_level(); level++)
		report(level_names[level], mint_batches, level);
	report("one process", mint_batches, cpu_level());
	report("two processes", mint_batches_in_two_processes, cpu_level());
	report("unchecked", mint_singly, false);
	report("checked", mint_singly, true);
	return 0;
}
