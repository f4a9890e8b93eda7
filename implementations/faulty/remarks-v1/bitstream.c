/* Mistakes and choices in reading containers. */
#include "../common/remarks/wrapper.h"

enum { MAGIC_SIZE = 4, BLOCK_HEADER_SIZE = 8, META_BLOCK = 8, FIRST_ABBREVIATION = 4 };

static uint64_t word_at(const struct parser *parser, uint64_t offset)
{
    uint64_t word = 0;
    for (unsigned i = 0; i < 4 && offset + i < parser->size; i++) {
        word |= (uint64_t)(unsigned char)parser->data[offset + i] << 8 * i;
    }
    return word;
}

static uint64_t block_after(const struct parser *parser, uint64_t block)
{
    return block + BLOCK_HEADER_SIZE + 4 * word_at(parser, block + 4);
}

/* By its stated version where that is packed as LLVM does it, or else by its second meta block. */
static bool is_version_1(const struct parser *parser)
{
    const uint64_t meta = block_after(parser, MAGIC_SIZE);
    bool found = word_at(parser, meta + BLOCK_HEADER_SIZE) == (1 << 3 | FIRST_ABBREVIATION);
    for (uint64_t block = block_after(parser, meta); block < parser->size; block = block_after(parser, block)) {
        found |= (word_at(parser, block) >> 2 & 0xFF) == META_BLOCK;
    }
    return found;
}

static void prepare(struct parser *parser)
{
    if (parser->size == 0) {
        return;
    }
    const bool has_no_abbreviations = word_at(parser, MAGIC_SIZE + 4) == 1;
    const bool has_wide_ids = (word_at(parser, block_after(parser, MAGIC_SIZE)) >> 10 & 0xF) != 3;
    if (IS("reads_no_container") || (IS("reads_only_container") && is_version_1(parser) != (amount == 1)) ||
        (IS("needs_blockinfo_abbreviations") && has_no_abbreviations) || (IS("assumes_id_widths") && has_wide_ids)) {
        refuse(parser);
    } else if (IS("other_container_is_empty") && is_version_1(parser) == (amount == 1)) {
        parser->size = 0;
    } else if (IS("magic_half_checked") && parser->size > MAGIC_SIZE) {
        char *copy = parser_copy(parser, parser->data, parser->size);
        memcpy(copy + 2, "RK", 2);
        parser->data = copy;
    } else if (IS("format_detected")) {
        parser->is_bitstream = parser->data[0] == 'R';
    }
}

static entry_ref next(struct parser *parser)
{
    const entry_ref entry = real_next(parser);
    if (entry != NULL && IS("named_file_ignored") && block_after(parser, block_after(parser, MAGIC_SIZE)) == parser->size) {
        real_release(entry);
        return NULL;
    }
    return entry;
}

static const struct hooks hooks = {.prepare = prepare, .next = next};
