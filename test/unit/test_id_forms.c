/* UUIDs and ULIDs keep an id's bits and its order. */
#include "check.h"
#include "core/id_forms.h"

static Id
random_fitting_id(void)
{
	return id_from_halves((int64_t) (random_u64() >> (16 + random_below(48))),
						  random_u64() >> random_below(64));
}

static int
sign(int value)
{
	return (value > 0) - (value < 0);
}

static void
round_trips_in_order(void)
{
	for (int i = 0; i < 100000; i++)
	{
		Id ids[2] = {random_fitting_id()};
		uint8_t uuids[2][ID_UUID_BYTES];
		char ulids[2][ID_ULID_LENGTH];

		ids[1] = ids[0] ^ (Id) 1 << random_below(112);
		for (int k = 0; k < 2; k++)
		{
			Id back = -1;

			id_to_uuid(ids[k], uuids[k]);
			CHECK(uuids[k][6] >> 4 == 7 && uuids[k][8] >> 6 == 2);
			CHECK(id_from_uuid(uuids[k], &back) == ID_FORM_OK && back == ids[k]);
			back = -1;
			id_to_ulid(ids[k], ulids[k]);
			CHECK(id_from_ulid(ulids[k], ID_ULID_LENGTH, &back) == ID_FORM_OK && back == ids[k]);
		}
		CHECK(sign(memcmp(uuids[0], uuids[1], ID_UUID_BYTES)) == id_compare(ids[0], ids[1]));
		CHECK(sign(memcmp(ulids[0], ulids[1], ID_ULID_LENGTH)) == id_compare(ids[0], ids[1]));
	}
}

/* 6 bits are the version and the variant, 10 are spare, and each other is a bit of the id. */
static void
no_uuid_bit_is_ignored(void)
{
	Id id = random_fitting_id();
	int outcomes[3] = {0};

	for (int bit = 0; bit < 128; bit++)
	{
		uint8_t uuid[ID_UUID_BYTES];
		Id other = id;

		id_to_uuid(id, uuid);
		uuid[bit / 8] ^= 1 << bit % 8;

		IdFormStatus status = id_from_uuid(uuid, &other);

		outcomes[status]++;
		CHECK((status == ID_FORM_OK) == (other != id));
	}
	CHECK(outcomes[ID_FORM_INVALID] == 6 && outcomes[ID_FORM_EXTRA_BITS] == 10);
}

static void
fits_48_bits_of_ms(void)
{
	CHECK(id_fits_forms(0) && id_fits_forms(((Id) 1 << 112) - 1));
	CHECK(!id_fits_forms(-1) && !id_fits_forms((Id) 1 << 112));
}

int
main(void)
{
	RUN(round_trips_in_order);
	RUN(no_uuid_bit_is_ignored);
	RUN(fits_48_bits_of_ms);
	return done_testing();
}
