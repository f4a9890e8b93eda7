/* The primitives of LLVM's bitstream: fixed and variable-width fields, and blocks. */
#ifndef TICKPROOF_REMARKS_BITS_H
#define TICKPROOF_REMARKS_BITS_H

#include "remarks/bytes.h"

enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, PLAIN_RECORD, FIRST_ABBREVIATION };
enum { TOP_LEVEL_WIDTH = 2 };

struct bits {
    struct bytes *out;
    unsigned pending, pending_count;
    unsigned id_width;
    size_t body_start; /* Of the open block. Remark containers do not nest blocks. */
};

void put_fixed(struct bits *bits, uint64_t value, unsigned width);
void put_variable(struct bits *bits, uint64_t value, unsigned width);
void put_id(struct bits *bits, unsigned id);
void put_word_padding(struct bits *bits);
void put_blob(struct bits *bits, const void *data, size_t size);
void put_block_start(struct bits *bits, unsigned block, unsigned id_width);
void put_block_end(struct bits *bits);

#endif
