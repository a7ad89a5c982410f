/*
 * Cuts what it is given into blocks, and puts the header and directory before them.
 */
#include "core/pack_writer.h"

#include "core/fill.h"

/* Copying blocks leaves short ones between them, but none but the last shorter than this. */
#define HALF_BLOCK (PACK_BLOCK_IDS / 2)

void
pack_check_count(const PackHost *host, uint64_t count)
{
	if (count > PACK_MAX_IDS)
		host->fail(PACK_TOO_LARGE, PACK_TOO_MANY_IDS);
}

static void
check_size(const PackHost *host, size_t size)
{
	if (size > PACK_MAX_SIZE)
		host->fail(PACK_TOO_LARGE, PACK_TOO_MANY_BYTES);
}

void
pack_writer_init(PackWriter *writer, const PackHost *host)
{
	memset(writer, 0, offsetof(PackWriter, words));
	writer->host = host;
	writer->ascending = true;
	writer->block_limit = PACK_BLOCK_IDS;
}

/* A block just encoded or about to be copied. */
typedef struct BlockSummary
{
	uint32_t size;
	uint32_t count;
	bool ascending;
	Id first; /* these two matter only if it ascends */
	Id last;
} BlockSummary;

static bool
stays_ascending(const PackWriter *writer, const BlockSummary *block)
{
	return writer->ascending && block->ascending &&
		   (writer->blocks == 0 || writer->last < block->first);
}

static bool
becomes_ragged(const PackWriter *writer)
{
	return writer->ragged || writer->written != writer->blocks * PACK_BLOCK_IDS;
}

static void
append_block(PackWriter *writer, const uint8_t *bytes, const BlockSummary *block)
{
	const PackHost *host = writer->host;
	size_t data_size = writer->data_size + block->size;

	host->poll();
	pack_check_count(host, (uint64_t) writer->written + block->count);
	check_size(host, data_size);
	if (data_size > writer->data_capacity)
	{
		writer->data = host->resize(writer->data, 2 * data_size);
		writer->data_capacity = 2 * data_size;
	}
	if (writer->blocks == writer->entry_capacity)
	{
		writer->entries =
			host->resize(writer->entries, (2 * (size_t) writer->blocks + 4) * sizeof(PackEntry));
		writer->entry_capacity = 2 * writer->blocks + 4;
	}

	memcpy(writer->data + writer->data_size, bytes, block->size);
	writer->ascending = stays_ascending(writer, block);
	writer->ragged = becomes_ragged(writer);
	writer->entries[writer->blocks++] =
		(PackEntry){block->first, (uint32_t) writer->data_size, writer->written};
	writer->data_size = data_size;
	writer->written += block->count;
	writer->last = block->last;
}

static BlockSummary
encode_ids(const Id *ids, uint32_t count, uint8_t *out)
{
	BlockSummary block = {.count = count, .first = ids[0], .last = ids[count - 1]};

	block.size = pack_encode_ids(ids, count, out, &block.ascending);
	return block;
}

static BlockSummary
encode_pending(const PackWriter *writer, uint8_t *out)
{
	if (writer->word_count == 0)
		return encode_ids(writer->ids, writer->pending, out);

	const IdWord *last = &writer->words[writer->word_count - 1];

	return (BlockSummary){
		.size = pack_encode_words(writer->words, writer->word_count, writer->pending, out),
		.count = writer->pending,
		.ascending = true,
		.first = writer->words[0].base + bits_lowest(writer->words[0].bits),
		.last = last->base + (bits_width(last->bits) - 1),
	};
}

static void
flush(PackWriter *writer)
{
	uint8_t bytes[PACK_BLOCK_MAX_SIZE];

	if (writer->pending == 0)
		return;

	BlockSummary block = encode_pending(writer, bytes);

	append_block(writer, bytes, &block);
	writer->pending = writer->word_count = 0;
	writer->block_limit = PACK_BLOCK_IDS;
}

static void
note_pending(PackWriter *writer, uint32_t count)
{
	writer->pending += count;
	if (writer->pending == writer->block_limit)
		flush(writer);
}

/* Where the next ids go, having turned any pending words into ids. */
static Id *
pending_end(PackWriter *writer)
{
	if (writer->word_count != 0)
		id_words_expand(writer->words, writer->word_count, writer->ids);
	writer->word_count = 0;
	return writer->ids + writer->pending;
}

/* How many of `count` ids the next block has room for. */
static uint32_t
fitting(const PackWriter *writer, size_t count)
{
	uint32_t room = writer->block_limit - writer->pending;

	return count < room ? (uint32_t) count : room;
}

void
pack_writer_add_ids(PackWriter *writer, const Id *ids, size_t count)
{
	for (uint32_t taken; count > 0; ids += taken, count -= taken)
	{
		taken = fitting(writer, count);
		if (taken == PACK_BLOCK_IDS)
		{
			uint8_t bytes[PACK_BLOCK_MAX_SIZE];
			BlockSummary block = encode_ids(ids, taken, bytes);

			append_block(writer, bytes, &block);
			continue;
		}
		memcpy(pending_end(writer), ids, taken * sizeof(Id));
		note_pending(writer, taken);
	}
}

void
pack_writer_add_run(PackWriter *writer, Id first, uint32_t count)
{
	for (uint32_t taken; count > 0; first += taken, count -= taken)
	{
		taken = fitting(writer, count);
		if (taken == PACK_BLOCK_IDS)
		{
			uint8_t bytes[PACK_BLOCK_MAX_SIZE];
			BlockSummary block = {pack_encode_run(first, taken, bytes), taken, true, first,
								  first + taken - 1};

			append_block(writer, bytes, &block);
			continue;
		}
		id_fill(pending_end(writer), first, taken);
		note_pending(writer, taken);
	}
}

/* Adds a word that fits the block.  False if it is out of order, as corrupt blocks can cause. */
PACK_INLINE bool
add_fitting_word(PackWriter *writer, IdWord word)
{
	uint32_t used = writer->word_count;

	if (used > 0 && word.base <= writer->words[used - 1].base)
	{
		IdWord *previous = &writer->words[used - 1];

		if (word.base < previous->base || previous->bits >> bits_lowest(word.bits) != 0)
			return false;
		previous->bits |= word.bits;
	}
	else if (used == PACK_BLOCK_WORDS || (used == 0 && writer->pending > 0))
		id_words_expand(&word, 1, pending_end(writer));
	else
		writer->words[writer->word_count++] = word;
	return true;
}

PACK_INLINE bool
add_words_body(bool bmi, PackWriter *writer, const IdWord *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		for (uint64_t rest = words[i].bits; rest != 0;)
		{
			uint32_t taken = fitting(writer, bits_count(rest));
			uint64_t bits =
				taken < bits_count(rest) ? rest & bits_mask(bits_select(bmi, rest, taken)) : rest;

			if (!add_fitting_word(writer, (IdWord){words[i].base, bits}))
				return false;
			note_pending(writer, taken);
			rest ^= bits;
		}
	return true;
}

static bool add_words(PackWriter *writer, const IdWord *words, size_t count);
PACK_DISPATCHED(bool, add_words, (PackWriter * writer, const IdWord *words, size_t count), writer,
				words, count)

void
pack_writer_add_words(PackWriter *writer, const IdWord *words, size_t count)
{
	if (!add_words(writer, words, count))
		writer->host->fail(PACK_CORRUPT, "The ids of a set do not ascend.");
}

/* Adds the ids of a block at positions `from` up to `to` within it. */
static void
add_decoded(PackWriter *writer, const Pack *source, const PackBlock *block, uint32_t from,
			uint32_t to)
{
	Id ids[PACK_BLOCK_IDS];

	pack_decode_block(source, block, ids);
	pack_writer_add_ids(writer, ids + from, to - from);
}

void
pack_writer_add_block(PackWriter *writer, const Pack *source, const PackBlock *block, bool is_last)
{
	/* A short last block is filled up first, so that appending to a pack keeps its blocks full. */
	uint32_t shortest = writer->keep_blocks_full ? PACK_BLOCK_IDS : HALF_BLOCK;
	bool copyable = block->count >= (is_last ? PACK_BLOCK_IDS : shortest) &&
					(source->is_set || !writer->ascending);

	if (copyable && (writer->pending == 0 || writer->pending >= shortest))
	{
		BlockSummary summary = {
			.size = block->size, .count = block->count, .ascending = source->is_set};

		if (source->is_set)
		{
			summary.first = pack_id_in_block(source, block, 0);
			summary.last = pack_id_in_block(source, block, block->count - 1);
		}
		flush(writer);
		append_block(writer, block->bytes, &summary);
		return;
	}

	/* Two halves are each long enough for the block after them to be copied. */
	if (copyable && !writer->keep_blocks_full && writer->pending + block->count > PACK_BLOCK_IDS)
		writer->block_limit = (writer->pending + block->count) / 2;
	add_decoded(writer, source, block, 0, block->count);
}

void
pack_writer_add_slice(PackWriter *writer, Pack *source, uint32_t from, uint32_t to)
{
	for (uint32_t index = from < to ? pack_locate(source, from) : 0; from < to; index++)
	{
		PackBlock block;
		uint32_t first = pack_block_at(source, index, &block);
		uint32_t end = to - first < block.count ? to : first + block.count;

		if (from < first || from >= end)
			pack_fail_corrupt(source);
		if (end - from == block.count)
			pack_writer_add_block(writer, source, &block, end == to);
		else
			add_decoded(writer, source, &block, from - first, end - first);
		from = end;
	}
}

static uint8_t *
write_entry(const PackEntry *entry, uint8_t flags, uint8_t *out)
{
	bytes_store(out, entry->offset, 4);
	out += 4;
	if (flags & PACK_FLAG_RAGGED)
	{
		bytes_store(out, entry->position, 4);
		out += 4;
	}
	if (flags & PACK_FLAG_SET)
	{
		bytes_store(out, id_low(entry->first), 8);
		bytes_store(out + 8, (uint64_t) id_high(entry->first), 8);
		out += 16;
	}
	return out;
}

/* Writes the summary and directory of the writer's blocks, and of `tail` if that is one more. */
static void
write_directory(const PackWriter *writer, const PackEntry *tail, uint32_t blocks, uint8_t flags,
				uint8_t *out)
{
	for (uint32_t i = PACK_PAGE_ENTRIES; i < blocks; i += PACK_PAGE_ENTRIES)
		out = write_entry(i < writer->blocks ? &writer->entries[i] : tail, flags, out);
	for (uint32_t i = 0; i < blocks; i++)
		out = write_entry(i < writer->blocks ? &writer->entries[i] : tail, flags, out);
}

/* Makes the pack in new memory or, `in_place`, in that of the writer's blocks. */
static PackValue
assemble(const PackWriter *writer, bool in_place)
{
	uint8_t tail_bytes[PACK_BLOCK_MAX_SIZE];
	bool has_tail = writer->pending > 0;
	BlockSummary tail = has_tail ? encode_pending(writer, tail_bytes) : (BlockSummary){0};
	uint32_t count = writer->written + tail.count;
	uint32_t blocks = writer->blocks + has_tail;
	bool is_set = has_tail ? stays_ascending(writer, &tail) : writer->ascending;
	bool ragged = has_tail ? becomes_ragged(writer) : writer->ragged;
	uint8_t flags = (is_set ? PACK_FLAG_SET : 0) | (blocks > 1 ? PACK_FLAG_DIRECTORY : 0) |
					(ragged ? PACK_FLAG_RAGGED : 0);
	size_t blocks_at =
		blocks > 1 ? PACK_LONG_HEADER_SIZE + (size_t) (pack_summary_entries(blocks) + blocks) *
												 pack_entry_size(is_set, ragged)
				   : PACK_SHORT_HEADER_SIZE;
	size_t size = blocks_at + writer->data_size + tail.size;

	pack_check_count(writer->host, count);
	check_size(writer->host, size);

	PackValue value = {writer->host->resize(in_place ? writer->data : NULL, PACK_HEADROOM + size),
					   (uint32_t) size};
	uint8_t *out = value.memory + PACK_HEADROOM;

	if (writer->blocks > 0)
		memmove(out + blocks_at, in_place ? value.memory : writer->data, writer->data_size);
	memcpy(out + blocks_at + writer->data_size, tail_bytes, tail.size);
	out[0] = PACK_VERSION;
	out[1] = flags;
	bytes_store(out + 2, blocks > 1 ? 0 : count, 2);
	if (blocks > 1)
	{
		PackEntry tail_entry = {tail.first, (uint32_t) writer->data_size, writer->written};

		bytes_store(out + 4, count, 4);
		bytes_store(out + 8, blocks, 4);
		write_directory(writer, &tail_entry, blocks, flags, out + PACK_LONG_HEADER_SIZE);
	}
	return value;
}

PackValue
pack_writer_snapshot(const PackWriter *writer)
{
	return assemble(writer, false);
}

void
pack_writer_release(PackWriter *writer)
{
	if (writer->blocks > 0)
	{
		writer->host->release(writer->data);
		writer->host->release(writer->entries);
	}
}

PackValue
pack_writer_finish(PackWriter *writer)
{
	PackValue value = assemble(writer, true);

	if (writer->blocks > 0)
		writer->host->release(writer->entries);
	return value;
}

PackValue
pack_from_ids(const PackHost *host, const Id *ids, size_t count)
{
	PackWriter writer;

	pack_writer_init(&writer, host);
	pack_writer_add_ids(&writer, ids, count);
	return pack_writer_finish(&writer);
}

PackValue
pack_concatenate(Pack *left, Pack *right)
{
	PackWriter writer;

	pack_check_count(left->host, (uint64_t) left->count + right->count);
	pack_writer_init(&writer, left->host);
	pack_writer_add_slice(&writer, left, 0, left->count);
	pack_writer_add_slice(&writer, right, 0, right->count);
	return pack_writer_finish(&writer);
}

Pack
pack_from_value(const PackHost *host, PackValue value)
{
	Pack pack = {.host = host, .bytes = value.memory + PACK_HEADROOM, .size = value.size};
	const char *fault = pack_open(&pack);

	if (fault)
		host->fail(PACK_CORRUPT, fault);
	return pack;
}
