/* The records of a remark container, and the ways to encode them. */
#ifndef TICKPROOF_REMARKS_RECORDS_H
#define TICKPROOF_REMARKS_RECORDS_H

#include "bits.h"

enum block { BLOCK_INFO = 0, BLOCK_META = 8, BLOCK_REMARK = 9 };
enum code {
    CODE_END_OF_REMARK, /* Ours, and never written: it separates blocks in a list of records. */
    CODE_CONTAINER,
    CODE_REMARK_VERSION,
    CODE_STRINGS,
    CODE_NAMED_FILE,
    CODE_HEADER,
    CODE_LOCATION,
    CODE_HOTNESS,
    CODE_LOCATED_ARGUMENT,
    CODE_ARGUMENT,
};
enum { MOST_OPERANDS = 6 };

struct record {
    uint64_t code;
    size_t count;
    uint64_t operands[MOST_OPERANDS];
};

/* Writes the magic and BLOCKINFO. The parameter `encoding` is one of:
 *   "standard"   LLVM's abbreviations (default)
 *   "reordered"  the same in reverse order, with wider ids
 *   "local"      defined in each block, after an empty BLOCKINFO
 *   "plain"      no abbreviation where the format allows that
 *   "array"      one abbreviation for all records of a remark: a code and an array */
struct bits begin_container(struct bytes *out);
void begin_block(struct bits *bits, enum block block);
/* A record that its abbreviation cannot hold is written plain. */
void put_record(struct bits *bits, enum block block, const struct record *record);
void put_blob_record(struct bits *bits, enum code code, const void *data, size_t size);
/* Writes the parameter `extra_bits` if `extra_at` is this place. It lists fields: "4:9" is 9 in four bits,
 * "v6:9" is 9 in chunks of six, and "align" pads to a word. */
void put_extra_bits(struct bits *bits, const char *place);

#endif
