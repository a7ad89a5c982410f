/* The operating system's clocks.  Free of server headers, so that a benchmark can time them. */
#ifndef IDGEN_MINT_SYSTEM_TIME_H
#define IDGEN_MINT_SYSTEM_TIME_H

#include <stdint.h>
#include <time.h>

#ifndef CLOCK_REALTIME_COARSE
#define CLOCK_REALTIME_COARSE CLOCK_REALTIME
#endif

static inline int64_t
system_time_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (int64_t) now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline int64_t
wall_ms(void)
{
	return system_time_ns(CLOCK_REALTIME) / 1000000;
}

static inline int64_t
monotonic_ms(void)
{
	return system_time_ns(CLOCK_MONOTONIC) / 1000000;
}

/* Changes with each kernel tick, and is far cheaper to read than the real clock. */
static inline int64_t
kernel_tick(void)
{
	return system_time_ns(CLOCK_REALTIME_COARSE);
}

#endif
