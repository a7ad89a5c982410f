/*
 * An id as a version 7 UUID and as a ULID.  Both keep the ms, the order and
 * every bit, and both hold only ids whose ms fits 48 bits.
 *
 *     UUID  | ms (48) | 0111 | low 63..52 (12) | 10 | low 51..0 (52) | 0 (10) |
 *     ULID  | ms (48) | 0 (16) | low (64) |
 *
 * "low" is the writer and the sequence.
 */
#ifndef IDGEN_CORE_ID_FORMS_H
#define IDGEN_CORE_ID_FORMS_H

#include "core/id.h"

#define ID_UUID_BYTES 16
#define ID_ULID_LENGTH 26

typedef enum IdFormStatus
{
	ID_FORM_OK,
	ID_FORM_INVALID,   /* not a version 7 UUID, or not a ULID */
	ID_FORM_EXTRA_BITS /* valid, but it uses bits that an id has no room for */
} IdFormStatus;

static inline bool
id_fits_forms(Id id)
{
	return (uint64_t) id_high(id) >> 48 == 0;
}

/* These two need id_fits_forms(id).  The ULID gets no NUL. */
extern void id_to_uuid(Id id, uint8_t uuid[ID_UUID_BYTES]);
extern void id_to_ulid(Id id, char ulid[ID_ULID_LENGTH]);

extern IdFormStatus id_from_uuid(const uint8_t uuid[ID_UUID_BYTES], Id *id);

/* Takes either case, surrounding white space, and O for 0 and I or L for 1. */
extern IdFormStatus id_from_ulid(const char *text, size_t length, Id *id);

#endif
