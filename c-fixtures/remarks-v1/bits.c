#include "bits.h"

FX_HOT void put_fixed(struct bits *bits, uint64_t value, unsigned width)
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

void put_variable(struct bits *bits, uint64_t value, unsigned width)
{
    const uint64_t more = UINT64_C(1) << (width - 1);
    for (; value >= more; value >>= width - 1) {
        put_fixed(bits, value | more, width);
    }
    put_fixed(bits, value, width);
}

void put_id(struct bits *bits, unsigned id)
{
    put_fixed(bits, id, bits->id_width);
}

void put_word_padding(struct bits *bits)
{
    put_fixed(bits, 0, (32 - (bits->out->size % 4 * 8 + bits->pending_count)) % 32);
}

void put_blob(struct bits *bits, const void *data, size_t size)
{
    put_variable(bits, size, 6);
    put_word_padding(bits);
    bytes_add(bits->out, data, size);
    put_word_padding(bits);
}

void put_block_start(struct bits *bits, unsigned block, unsigned id_width)
{
    put_id(bits, ENTER_BLOCK);
    put_variable(bits, block, 8);
    put_variable(bits, id_width, 4);
    put_word_padding(bits);
    put_fixed(bits, 0, 32);
    bits->id_width = id_width;
    bits->body_start = bits->out->size;
}

void put_block_end(struct bits *bits)
{
    put_id(bits, END_BLOCK);
    put_word_padding(bits);
    const size_t words = (bits->out->size - bits->body_start) / 4;
    for (size_t i = 0; i < 4; i++) {
        bits->out->data[bits->body_start - 4 + i] = (char)(words >> 8 * i);
    }
    bits->id_width = TOP_LEVEL_WIDTH;
}
