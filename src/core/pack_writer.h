/*
 * Makes a pack from ids, runs, words and other packs' blocks, given in order.
 * It holds the blocks written so far and at most one block of ids besides.
 */
#ifndef IDGEN_CORE_PACK_WRITER_H
#define IDGEN_CORE_PACK_WRITER_H

#include "core/pack.h"

/* Unused bytes before a finished pack, where the host can put a length word. */
#define PACK_HEADROOM 4

/* A finished pack of `size` bytes, at memory + PACK_HEADROOM.  The memory is the host's. */
typedef struct PackValue
{
	uint8_t *memory;
	uint32_t size;
} PackValue;

typedef struct PackEntry
{
	Id first;
	uint32_t offset;
	uint32_t position;
} PackEntry;

typedef struct PackWriter
{
	const PackHost *host;
	bool keep_blocks_full; /* encode again what could be copied, if need be */

	/* The blocks written. */
	uint8_t *data;
	size_t data_size;
	size_t data_capacity;
	PackEntry *entries;
	uint32_t blocks;
	uint32_t entry_capacity;
	uint32_t written; /* ids */
	bool ascending;
	bool ragged;
	Id last; /* while ascending */

	/* The next block's ids: in `words` if word_count is not 0, or else in `ids`. */
	uint32_t pending;
	uint32_t block_limit;
	uint32_t word_count;
	IdWord words[PACK_BLOCK_WORDS];
	Id ids[PACK_BLOCK_IDS];
} PackWriter;

extern void pack_writer_init(PackWriter *writer, const PackHost *host);

extern void pack_writer_add_ids(PackWriter *writer, const Id *ids, size_t count);

/* Adds first, first + 1, ..., which share their millisecond and writer.  Takes time per block. */
extern void pack_writer_add_run(PackWriter *writer, Id first, uint32_t count);

/* The words ascend, from above the last id added. */
extern void pack_writer_add_words(PackWriter *writer, const IdWord *words, size_t count);

/* Adds an open block of `source`, by copying its bytes where it can. */
extern void pack_writer_add_block(PackWriter *writer, const Pack *source, const PackBlock *block,
								  bool is_last);

/* Adds the ids of `source` from position `from` up to, but not including, `to`. */
extern void pack_writer_add_slice(PackWriter *writer, Pack *source, uint32_t from, uint32_t to);

/* The pack so far.  The writer is unchanged and can go on. */
extern PackValue pack_writer_snapshot(const PackWriter *writer);

extern void pack_writer_release(PackWriter *writer);

/* The pack, in the memory that held its blocks.  The writer needs no release. */
extern PackValue pack_writer_finish(PackWriter *writer);

extern PackValue pack_from_ids(const PackHost *host, const Id *ids, size_t count);
extern PackValue pack_concatenate(Pack *left, Pack *right);

/* Opens a pack that a writer made. */
extern Pack pack_from_value(const PackHost *host, PackValue value);

/* Fails if a pack cannot hold this many ids. */
extern void pack_check_count(const PackHost *host, uint64_t count);

#endif
