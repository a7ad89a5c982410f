/*
 * Reads packs where they are: in a tuple, or in slices of a TOAST table.
 */
#include "pack/datum.h"

#include "access/heaptoast.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "core/pack_builder.h"

/* Fetching a slice of any small size takes as long as reading this many more bytes. */
#define SLICE_COST 16384

/* A read in order fetches twice as much each time, up to this. */
#define MAX_READAHEAD (256 * 1024)

/* Sorting a pack takes about as long as scanning it this many times. */
#define SCANS_PER_SORT 16

static void *
host_resize(void *memory, size_t size)
{
	return memory ? repalloc(memory, size) : palloc(size);
}

static void
host_poll(void)
{
	CHECK_FOR_INTERRUPTS();
}

Datum
pack_report_too_large(const char *detail, fmNodePtr context)
{
	ereturn(context, (Datum) 0, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("infino_id_pack is too large"), errdetail("%s", detail));
}

__attribute__((noreturn)) static void
host_fail(PackFault fault, const char *detail)
{
	if (fault == PACK_TOO_LARGE)
		pack_report_too_large(detail, NULL);
	ereport(ERROR, errcode(ERRCODE_DATA_CORRUPTED), errmsg("infino_id_pack value is corrupt"),
			errdetail("%s", detail));
}

const PackHost pack_host = {host_resize, pfree, host_poll, host_fail};

#define FREE_AND_CLEAR(pointer)                                                                    \
	do                                                                                             \
	{                                                                                              \
		if (pointer)                                                                               \
			pfree(pointer);                                                                        \
		(pointer) = NULL;                                                                          \
	} while (0)

void
pack_reader_init(PackReader *reader)
{
	*reader = (PackReader){.context = CurrentMemoryContext};
}

static void
forget_bytes(PackReader *reader)
{
	reader->is_stored = false;
	reader->slice_cost = 0;
	FREE_AND_CLEAR(reader->whole);
	for (int region = 0; region < PACK_REGIONS; region++)
		FREE_AND_CLEAR(reader->slices[region].data);
}

static void
forget_set(PackReader *reader)
{
	reader->repeats = 0;
	FREE_AND_CLEAR(reader->seen);
	FREE_AND_CLEAR(reader->set_value.memory);
}

void
pack_reader_release(PackReader *reader)
{
	forget_bytes(reader);
	forget_set(reader);
}

static void
load_whole(PackReader *reader, struct varlena *value)
{
	MemoryContext caller_context = MemoryContextSwitchTo(reader->context);

	reader->whole = detoast_attr(value);
	MemoryContextSwitchTo(caller_context);
	reader->pack.bytes = (uint8 *) VARDATA(reader->whole);
	reader->pack.size = VARSIZE(reader->whole) - VARHDRSZ;
}

void
pack_expect_reads(PackReader *reader, uint64 reads)
{
	if (!reader->pack.bytes && reader->slice_cost + reads * SLICE_COST >= reader->pack.size)
		load_whole(reader, (struct varlena *) reader->toast_pointer);
}

/* Fetches whole chunks, which cost no more than parts of them. */
static void
load_slice(PackReader *reader, Slice *slice, uint32 offset, uint32 length)
{
	MemoryContext caller_context = MemoryContextSwitchTo(reader->context);
	uint32 chunk = TOAST_MAX_CHUNK_SIZE;

	FREE_AND_CLEAR(slice->data);
	slice->start = offset / chunk * chunk;
	slice->end = Min((offset + length + chunk - 1) / chunk * chunk, reader->pack.size);
	slice->data = detoast_attr_slice((struct varlena *) reader->toast_pointer, (int32) slice->start,
									 (int32) (slice->end - slice->start));
	MemoryContextSwitchTo(caller_context);
}

static const uint8_t *
fetch_slice(Pack *pack, PackRegion region, uint32_t offset, uint32_t length)
{
	PackReader *reader = (PackReader *) pack;
	Slice *slice = &reader->slices[region];

	for (Slice *held = reader->slices; held <= slice; held++)
	{
		/* The summary's slice is never replaced once a later region is read. */
		bool usable = held == slice || (held == reader->slices && held->end >= pack->directory_at);

		if (usable && held->data && offset >= held->start && offset + length <= held->end)
			return (uint8 *) VARDATA(held->data) + (offset - held->start);
	}

	if (slice->data && offset > slice->start && offset <= slice->end)
		length = Max(length, Min(2 * (slice->end - slice->start), MAX_READAHEAD));
	else
	{
		/* Scattered reads give way to the whole value once they have cost as much. */
		pack_expect_reads(reader, 0);
		if (pack->bytes)
			return pack->bytes + offset;
		reader->slice_cost += SLICE_COST;
	}
	load_slice(reader, slice, offset, length);
	return (uint8 *) VARDATA(slice->data) + (offset - slice->start);
}

static void
start_stored(PackReader *reader, struct varlena *value)
{
	struct varatt_external pointer;

	VARATT_EXTERNAL_GET_POINTER(pointer, value);
	memcpy(reader->toast_pointer, value, TOAST_POINTER_SIZE);
	reader->pack.size = pointer.va_rawsize - VARHDRSZ;
	if (VARATT_EXTERNAL_IS_COMPRESSED(pointer))
		load_whole(reader, value);
	else
		pack_expect_reads(reader, 2); /* a read takes more slices than that */
}

/* Any read of a small pack touches its last cache lines, which would miss one after another. */
static void
prefetch_end(const Pack *pack)
{
	for (uint32 back = 1; back < Min(pack->size, 3 * 64); back += 64)
		__builtin_prefetch(pack->bytes + pack->size - back);
}

Pack *
pack_read(PackReader *reader, Datum datum)
{
	struct varlena *value = (struct varlena *) DatumGetPointer(datum);
	bool is_stored = VARATT_IS_EXTERNAL_ONDISK(value);

	/* The pointer holds the TOAST table and the value's id in it.  An address says nothing. */
	if (is_stored && reader->is_stored &&
		memcmp(reader->toast_pointer, value, TOAST_POINTER_SIZE) == 0)
		return &reader->pack;

	if (is_stored || !reader->seen)
		forget_set(reader);
	forget_bytes(reader);
	reader->pack = (Pack){.host = &pack_host, .fetch = fetch_slice};
	if (is_stored)
		start_stored(reader, value);
	else if (VARATT_IS_EXTERNAL(value) || VARATT_IS_COMPRESSED(value))
		load_whole(reader, value);
	else
	{
		reader->pack.bytes = (uint8 *) VARDATA_ANY(value);
		reader->pack.size = VARSIZE_ANY_EXHDR(value);
		prefetch_end(&reader->pack);
	}

	const char *fault = pack_open(&reader->pack);

	if (fault)
		host_fail(PACK_CORRUPT, fault);
	reader->is_stored = is_stored;
	return &reader->pack;
}

/* Sorts the reader's pack when it comes for the nth time in a row, and keeps the result. */
static Pack *
sort_nth_time(PackReader *reader, uint32 nth)
{
	Pack *pack = &reader->pack;
	MemoryContext caller_context = MemoryContextSwitchTo(reader->context);

	if (!reader->is_stored && (!reader->seen || reader->seen_size != pack->size ||
							   memcmp(reader->seen, pack->bytes, pack->size) != 0))
	{
		forget_set(reader);
		reader->seen = memcpy(palloc(pack->size), pack->bytes, pack->size);
		reader->seen_size = pack->size;
	}
	if (!reader->set_value.memory && ++reader->repeats >= nth)
	{
		reader->set_value = pack_to_set(pack);
		reader->set = pack_from_value(&pack_host, reader->set_value);
	}
	MemoryContextSwitchTo(caller_context);
	return reader->set_value.memory ? &reader->set : pack;
}

Pack *
pack_read_set(PackReader *reader, Datum datum)
{
	Pack *pack = pack_read(reader, datum);

	return pack->is_set ? pack : sort_nth_time(reader, 1);
}

Pack *
pack_read_for_search(PackReader *reader, Datum datum)
{
	Pack *pack = pack_read(reader, datum);

	if (pack->is_set || pack->count > PACK_ALWAYS_SORTABLE)
		return pack;
	return sort_nth_time(reader, SCANS_PER_SORT);
}

PackReader *
pack_argument_reader(FunctionCallInfo fcinfo, int argument)
{
	FmgrInfo *function = fcinfo->flinfo;

	if (!function->fn_extra)
	{
		PackReader *readers = MemoryContextAllocZero(function->fn_mcxt, 2 * sizeof(PackReader));

		readers[0].context = readers[1].context = function->fn_mcxt;
		function->fn_extra = readers;
	}
	return (PackReader *) function->fn_extra + argument;
}

uint32
pack_datum_count(Datum datum)
{
	PackReader reader;

	pack_reader_init(&reader);

	uint32 count = pack_read(&reader, datum)->count;

	pack_reader_release(&reader);
	return count;
}
