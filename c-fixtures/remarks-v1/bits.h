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

static inline void put_fixed(struct bits *bits, uint64_t value, unsigned width)
{
    while (width > 0) {
        const unsigned room = 8 - bits->pending_count, taken = width < room ? width : room;
        bits->pending |= (unsigned)(value & ((1u << taken) - 1)) << bits->pending_count;
        bits->pending_count += taken;
        value >>= taken;
        width -= taken;
        if (bits->pending_count == 8) {
            const unsigned char byte = (unsigned char)bits->pending;
            bytes_add(bits->out, &byte, 1);
            bits->pending = bits->pending_count = 0;
        }
    }
}

static inline void put_variable(struct bits *bits, uint64_t value, unsigned width)
{
    const uint64_t more = UINT64_C(1) << (width - 1);
    for (; value >= more; value >>= width - 1) {
        put_fixed(bits, value | more, width);
    }
    put_fixed(bits, value, width);
}

static inline void put_id(struct bits *bits, unsigned id)
{
    put_fixed(bits, id, bits->id_width);
}

static inline void align_to_word(struct bits *bits)
{
    put_fixed(bits, 0, (32 - (bits->out->size % 4 * 8 + bits->pending_count)) % 32);
}

static inline void put_blob(struct bits *bits, const void *data, size_t size)
{
    put_variable(bits, size, 6);
    align_to_word(bits);
    bytes_add(bits->out, data, size);
    align_to_word(bits);
}

static inline void enter_block(struct bits *bits, unsigned block, unsigned id_width)
{
    put_id(bits, ENTER_BLOCK);
    put_variable(bits, block, 8);
    put_variable(bits, id_width, 4);
    align_to_word(bits);
    put_fixed(bits, 0, 32);
    bits->id_width = id_width;
    bits->body_start = bits->out->size;
}

static inline void end_block(struct bits *bits)
{
    put_id(bits, END_BLOCK);
    align_to_word(bits);
    const size_t words = (bits->out->size - bits->body_start) / 4;
    for (size_t i = 0; i < 4; i++) {
        bits->out->data[bits->body_start - 4 + i] = (char)(words >> 8 * i);
    }
    bits->id_width = TOP_LEVEL_WIDTH;
}

#endif
