/* Whatever the ULID and UUID readers accept is written back the same. */
#include <assert.h>
#include <ctype.h>

#include "core/id_forms.h"
#include "core/id_text.h"

static int
canonical(int character)
{
	int upper = toupper(character);

	return upper == 'O' ? '0' : upper == 'I' || upper == 'L' ? '1' : upper;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Id id;

	if (id_from_ulid((const char *) data, size, &id) == ID_FORM_OK)
	{
		char ulid[ID_ULID_LENGTH];
		int length = 0;

		assert(id_fits_forms(id));
		id_to_ulid(id, ulid);
		for (size_t i = 0; i < size; i++)
			if (!id_text_is_space((char) data[i]))
			{
				assert(length < ID_ULID_LENGTH && ulid[length] == canonical(data[i]));
				length++;
			}
		assert(length == ID_ULID_LENGTH);
	}
	if (size == ID_UUID_BYTES && id_from_uuid(data, &id) == ID_FORM_OK)
	{
		uint8_t uuid[ID_UUID_BYTES];

		assert(id_fits_forms(id));
		id_to_uuid(id, uuid);
		assert(memcmp(uuid, data, size) == 0);
	}
	return 0;
}
