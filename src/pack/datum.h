/* Passing packs to and from the function manager. */
#ifndef IDGEN_PACK_DATUM_H
#define IDGEN_PACK_DATUM_H

#include "compat.h"

#include "access/detoast.h"

#include "core/pack_writer.h"

/* Gives the core the current memory context, interrupts and ereport(). */
extern const PackHost pack_host;

static inline Datum
PackGetDatum(PackValue value)
{
	StaticAssertStmt(PACK_HEADROOM == VARHDRSZ, "a finished pack has room for its length");
	SET_VARSIZE(value.memory, VARHDRSZ + value.size);
	return PointerGetDatum(value.memory);
}

#define PG_RETURN_PACK(value) return PackGetDatum(value)

/* A set of more ids may not fit a pack, even if they fit one in another order. */
#define PACK_ALWAYS_SORTABLE (PACK_MAX_SIZE / (sizeof(Id) + 1))

/* Part of a value in a TOAST table. */
typedef struct Slice
{
	struct varlena *data;
	uint32 start;
	uint32 end;
} Slice;

/*
 * Opens one pack after another.  Of a large stored pack it fetches only the
 * slices that are read, and keeps them for as long as it is given that pack.
 */
typedef struct PackReader
{
	Pack pack; /* first, so that its fetch function can find the reader */
	MemoryContext context;

	bool is_stored; /* is `pack` open on the value that toast_pointer names? */
	char toast_pointer[TOAST_POINTER_SIZE];
	struct varlena *whole;
	Slice slices[PACK_REGIONS];
	uint64 slice_cost;

	/* For a pack that is not a set, and is used as one again and again. */
	uint8 *seen; /* its bytes, if no TOAST pointer names it */
	uint32 seen_size;
	uint32 repeats;
	PackValue set_value;
	Pack set;
} PackReader;

extern void pack_reader_init(PackReader *reader);
extern void pack_reader_release(PackReader *reader);

/* The results are valid until the reader's next use. */
extern Pack *pack_read(PackReader *reader, Datum datum);
extern Pack *pack_read_set(PackReader *reader, Datum datum);

/* The pack or, once it has been searched often enough to repay sorting, its set. */
extern Pack *pack_read_for_search(PackReader *reader, Datum datum);

/* Fetches the whole value now, if that is cheaper than so many scattered reads. */
extern void pack_expect_reads(PackReader *reader, uint64 reads);

/*
 * The reader for argument 0 or 1, kept from call to call.  Not for functions
 * that indexes or the type cache call, which would keep it for the session.
 */
extern PackReader *pack_argument_reader(FunctionCallInfo fcinfo, int argument);

#define PG_GETARG_PACK(n) pack_read(pack_argument_reader(fcinfo, n), PG_GETARG_DATUM(n))
#define PG_GETARG_SET(n) pack_read_set(pack_argument_reader(fcinfo, n), PG_GETARG_DATUM(n))

extern uint32 pack_datum_count(Datum datum);

/* pack[first:last], counting from 1 and clamped as an array's slice is. */
extern Datum pack_slice(Pack *pack, int32 first, int32 last);

/* Returns only if `context` takes soft errors. */
extern Datum pack_report_too_large(const char *detail, fmNodePtr context);

/* Fails unless an array can hold so many ids. */
extern void pack_check_array_size(uint64 count);

#endif
