/*
 * Ids in base 10,000, the digits that numeric keeps on disk and on the wire.
 */
#ifndef IDGEN_CORE_ID_DECIMAL_H
#define IDGEN_CORE_ID_DECIMAL_H

#include "core/id.h"

#define DECIMAL_BASE 10000
#define ID_DECIMAL_DIGITS 10 /* 38 decimal places, four to a digit */

/* The magnitude of an id in base 10^16. */
typedef struct IdLimbs
{
	uint64_t top; /* below 10^6 */
	uint64_t middle;
	uint64_t bottom;
} IdLimbs;

static inline IdLimbs
id_to_limbs(Id id)
{
	const uint64_t base = UINT64_C(10000000000000000);
	IdBits magnitude = id < 0 ? -(IdBits) id : (IdBits) id;
	IdBits upper = magnitude / base;

	/* 10^16 is 2^16 * 5^16, and without the 2^16 the second division fits 64 bits. */
	uint64_t top = (uint64_t) (upper >> 16) / (base >> 16);

	return (IdLimbs){.top = top,
					 .middle = (uint64_t) upper - top * base,
					 .bottom = (uint64_t) magnitude - (uint64_t) upper * base};
}

/* The value is the sum of digits[i] * 10000^(weight - i).  Neither end digit is 0. */
typedef struct IdDecimal
{
	bool negative;
	int weight;
	int count;
	uint16_t digits[ID_DECIMAL_DIGITS];
} IdDecimal;

typedef enum IdDecimalStatus
{
	ID_DECIMAL_OK,
	ID_DECIMAL_FRACTION,
	ID_DECIMAL_OUT_OF_RANGE,
	ID_DECIMAL_BAD_DIGIT
} IdDecimalStatus;

extern void id_to_decimal(Id id, IdDecimal *decimal);

/*
 * Reads `count` unaligned 16-bit digits, byte-swapped if `swap`.  Zeros at
 * either end are fine.
 */
extern IdDecimalStatus id_from_decimal(bool negative, int weight, const void *digits, int count,
									   bool swap, Id *id);

#endif
