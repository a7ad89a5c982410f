#include "core/fill.h"

static inline void
fill_portable(Id *out, Id first, size_t count)
{
	for (size_t i = 0; i < count; i++)
		out[i] = first + (Id) i;
}

#if CPU_X86_VECTORS

/* Below this, setting up the vectors costs more than it saves. */
#define MIN_VECTOR_COUNT 16

/*
 * Defines a fill for vectors of `bytes`.  Only the low halves count up, so the
 * caller rules out a carry.
 *
 * A store that straddles two cache lines costs double, and `out` may be
 * aligned to half an id only.  So the first and last vectors are stored
 * unaligned, and the ones between start on a vector boundary, in the middle
 * of an id if need be.  They go four at a time, so that no store waits for the
 * addition before it.
 */
#define DEFINE_VECTOR_FILL(name, isa, bytes, ...)                                                  \
	__attribute__((target(isa))) static void name(Id *out, Id first, size_t count)                 \
	{                                                                                              \
		typedef uint64_t Vector __attribute__((vector_size(bytes), aligned(8), may_alias));        \
		const Vector lane = {__VA_ARGS__};                                                         \
		const size_t lanes = (bytes) / 8;                                                          \
		const uint64_t high = (uint64_t) id_high(first);                                           \
		const uint64_t low = id_low(first);                                                        \
		const size_t skipped = -(uintptr_t) out % (bytes) / 8;                                     \
		const Vector step = IS_LOW_HALF(skipped) & lanes / 2;                                      \
		Vector *at = (Vector *) ((uint64_t *) out + skipped);                                      \
		Vector *last = (Vector *) (out + count) - 1;                                               \
		Vector value = WORDS_FROM(skipped);                                                        \
                                                                                                   \
		*(Vector *) out = WORDS_FROM(0);                                                           \
		for (size_t fours = (2 * count - skipped) / lanes / 4; fours > 0; fours--)                 \
		{                                                                                          \
			at[0] = value;                                                                         \
			at[1] = value + step;                                                                  \
			at[2] = value + 2 * step;                                                              \
			at[3] = value + 3 * step;                                                              \
			at += 4;                                                                               \
			value += 4 * step;                                                                     \
		}                                                                                          \
		for (; at < last; value += step)                                                           \
			*at++ = value;                                                                         \
		*last = WORDS_FROM(2 * count - lanes);                                                     \
	}
#define IS_LOW_HALF(word) (((lane + (word)) & 1) - 1)
#define WORDS_FROM(word)                                                                           \
	((IS_LOW_HALF(word) & (low + ((lane + (word)) >> 1))) | (~IS_LOW_HALF(word) & high))

DEFINE_VECTOR_FILL(fill_avx2, "avx2", 32, 0, 1, 2, 3)
DEFINE_VECTOR_FILL(fill_avx512, "avx512f", 64, 0, 1, 2, 3, 4, 5, 6, 7)

#endif

void
id_fill_using(CpuLevel level, Id *out, Id first, size_t count)
{
#if CPU_X86_VECTORS
	if (level != CPU_PORTABLE && count >= MIN_VECTOR_COUNT && count <= ~id_low(first))
	{
		(level == CPU_AVX512 ? fill_avx512 : fill_avx2)(out, first, count);
		return;
	}
#endif
	(void) level;
	fill_portable(out, first, count);
}
