#include "core/id_forms.h"

#include "core/id_text.h"

#define UUID_VERSION 7
#define UUID_VARIANT 2
#define UUID_SPARE_BITS 10
#define UUID_TAIL_BITS 52 /* the bits of the low half that follow the variant */
#define UUID_TAIL_MASK ((UINT64_C(1) << UUID_TAIL_BITS) - 1)

static const char ulid_alphabet[] = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

#define LETTER(upper, value) [upper] = (value) + 1, [(upper) - 'A' + 'a'] = (value) + 1

/* One more than a character's value, so that 0 is "not a digit". */
/* clang-format off */
static const uint8_t ulid_digits[256] = {
	['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
	LETTER('O', 0),  LETTER('I', 1),  LETTER('L', 1),  LETTER('A', 10), LETTER('B', 11),
	LETTER('C', 12), LETTER('D', 13), LETTER('E', 14), LETTER('F', 15), LETTER('G', 16),
	LETTER('H', 17), LETTER('J', 18), LETTER('K', 19), LETTER('M', 20), LETTER('N', 21),
	LETTER('P', 22), LETTER('Q', 23), LETTER('R', 24), LETTER('S', 25), LETTER('T', 26),
	LETTER('V', 27), LETTER('W', 28), LETTER('X', 29), LETTER('Y', 30), LETTER('Z', 31)};
/* clang-format on */

void
id_to_uuid(Id id, uint8_t uuid[ID_UUID_BYTES])
{
	uint64_t head =
		(uint64_t) id_high(id) << 16 | UUID_VERSION << 12 | id_low(id) >> UUID_TAIL_BITS;
	uint64_t tail = (uint64_t) UUID_VARIANT << 62 | (id_low(id) & UUID_TAIL_MASK)
														<< UUID_SPARE_BITS;

	id_store_big_endian(uuid, id_from_halves((int64_t) head, tail));
}

IdFormStatus
id_from_uuid(const uint8_t uuid[ID_UUID_BYTES], Id *id)
{
	Id bits = id_load_big_endian(uuid);
	uint64_t head = (uint64_t) id_high(bits);
	uint64_t tail = id_low(bits);

	if ((head >> 12 & 0xf) != UUID_VERSION || tail >> 62 != UUID_VARIANT)
		return ID_FORM_INVALID;
	if (tail % (1 << UUID_SPARE_BITS) != 0)
		return ID_FORM_EXTRA_BITS;
	*id = id_from_halves((int64_t) (head >> 16),
						 head << UUID_TAIL_BITS | (tail >> UUID_SPARE_BITS & UUID_TAIL_MASK));
	return ID_FORM_OK;
}

/* A ULID is handled as 10, 8 and 8 characters, so that each part fits a word. */
static inline void
write_base32(uint64_t value, int count, char *text)
{
#pragma GCC unroll 10
	for (int i = 0; i < count; i++)
		text[i] = ulid_alphabet[value >> 5 * (count - 1 - i) & 31];
}

/* Negative if a character is not a digit. */
static inline int64_t
read_base32(const char *text, int count)
{
	uint64_t value = 0;

#pragma GCC unroll 10
	for (int i = 0; i < count; i++)
		value |= ((uint64_t) ulid_digits[(uint8_t) text[i]] - 1) << 5 * (count - 1 - i);
	return (int64_t) value;
}

void
id_to_ulid(Id id, char ulid[ID_ULID_LENGTH])
{
	write_base32((uint64_t) id_high(id), 10, ulid);
	write_base32(id_low(id) >> 40, 8, ulid + 10);
	write_base32(id_low(id), 8, ulid + 18);
}

IdFormStatus
id_from_ulid(const char *text, size_t length, Id *id)
{
	const char *end = text + length;

	id_text_trim(&text, &end);
	if (end - text != ID_ULID_LENGTH)
		return ID_FORM_INVALID;

	int64_t ms = read_base32(text, 10);
	int64_t upper = read_base32(text + 10, 8);
	int64_t lower = read_base32(text + 18, 8);

	if ((ms | upper | lower) < 0 || ms >> 48 != 0)
		return ID_FORM_INVALID;
	if (upper >> 24 != 0)
		return ID_FORM_EXTRA_BITS;
	*id = id_from_halves(ms, (uint64_t) upper << 40 | (uint64_t) lower);
	return ID_FORM_OK;
}
