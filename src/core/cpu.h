/*
 * Which vector instructions this processor has.  Vector code is compiled per
 * function and chosen at run time, so one binary runs on every processor.
 * Building with -DIDGEN_NO_VECTOR leaves only the portable paths.
 */
#ifndef IDGEN_CORE_CPU_H
#define IDGEN_CORE_CPU_H

#if defined(__x86_64__) && !defined(IDGEN_NO_VECTOR)
#define CPU_X86_VECTORS 1
#else
#define CPU_X86_VECTORS 0
#endif

/* Each level includes the ones before it. */
typedef enum CpuLevel
{
	CPU_PORTABLE,
	CPU_AVX2,
	CPU_AVX512
} CpuLevel;

static inline CpuLevel
cpu_level(void)
{
#if CPU_X86_VECTORS
	if (__builtin_cpu_supports("avx2"))
		return __builtin_cpu_supports("avx512f") ? CPU_AVX512 : CPU_AVX2;
#endif
	return CPU_PORTABLE;
}

#endif
