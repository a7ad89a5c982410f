/*
 * Little-endian integers of one to eight bytes, at any address.
 */
#ifndef IDGEN_CORE_BYTES_H
#define IDGEN_CORE_BYTES_H

#include <stdint.h>
#include <string.h>

static inline uint64_t
bytes_little_endian(uint64_t word)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	return __builtin_bswap64(word);
#else
	return word;
#endif
}

/* Reads `size` bytes, and exactly those. */
static inline uint64_t
bytes_load(const void *from, size_t size)
{
	uint64_t word = 0;

	memcpy(&word, from, size);
	return bytes_little_endian(word);
}

static inline void
bytes_store(void *to, uint64_t value, size_t size)
{
	value = bytes_little_endian(value);
	memcpy(to, &value, size);
}

#endif
