/* Ids to and from UUIDs and ULIDs. */
#include "compat.h"

#include "utils/builtins.h"
#include "utils/uuid.h"

#include "core/id_forms.h"
#include "core/id_text.h"
#include "id/datum.h"

static Id
checked_for_form(Id id, const char *form)
{
	if (!id_fits_forms(id))
	{
		char digits[ID_TEXT_SIZE];

		id_format(id, digits);
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("id %s does not fit a %s", digits, form),
				errdetail("The id must not be negative or dated after the year 10889."));
	}
	return id;
}

static void
report_extra_bits(const char *form, const char *value)
{
	ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
			errmsg("%s \"%s\" does not fit an id", form, value),
			errdetail("It was not made from an id, and converting it would lose bits."));
}

IDGEN_FUNCTION(idgen_id_to_uuid)
{
	pg_uuid_t *uuid = palloc(sizeof(pg_uuid_t));

	id_to_uuid(checked_for_form(PG_GETARG_ID(0), "UUID"), uuid->data);
	PG_RETURN_UUID_P(uuid);
}

IDGEN_FUNCTION(idgen_id_from_uuid)
{
	Id id = 0;
	IdFormStatus status = id_from_uuid(PG_GETARG_UUID_P(0)->data, &id);

	if (status != ID_FORM_OK)
	{
		const char *value = DatumGetCString(DirectFunctionCall1(uuid_out, PG_GETARG_DATUM(0)));

		if (status == ID_FORM_INVALID)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("UUID \"%s\" is not of version 7", value));
		report_extra_bits("UUID", value);
	}
	PG_RETURN_ID(id);
}

IDGEN_FUNCTION(idgen_id_to_ulid)
{
	char ulid[ID_ULID_LENGTH];

	id_to_ulid(checked_for_form(PG_GETARG_ID(0), "ULID"), ulid);
	PG_RETURN_TEXT_P(cstring_to_text_with_len(ulid, sizeof(ulid)));
}

IDGEN_FUNCTION(idgen_id_from_ulid)
{
	text *ulid = PG_GETARG_TEXT_PP(0);
	Id id = 0;
	IdFormStatus status = id_from_ulid(VARDATA_ANY(ulid), VARSIZE_ANY_EXHDR(ulid), &id);

	if (status == ID_FORM_INVALID)
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("invalid ULID: \"%s\"", text_to_cstring(ulid)),
				errdetail("A ULID is 26 digits and letters other than U, and starts with 0 to 7."));
	if (status == ID_FORM_EXTRA_BITS)
		report_extra_bits("ULID", text_to_cstring(ulid));
	PG_RETURN_ID(id);
}
