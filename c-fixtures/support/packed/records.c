/* A batch is the fields' names, a NUL, and whole records. An item is a byte with its kind above its field's five
 * bits, a size, and that many bytes. A size is one byte, or LONG_SIZE and four. Numbers start with their lowest byte. */
#include "records.h"

#include <stdlib.h>
#include <string.h>

#include "fx_internal.h"

enum kind { KIND_NONE, KIND_UINT, KIND_TEXT, KIND_LIST, KIND_RECORD };
enum { FIELD_BITS = 5, LONG_SIZE = 255, LONG_HEAD = 6, DEEPEST = 8 };

/* Nearly what a pipe holds, so that a write seldom waits. */
enum { BATCH_BYTES = 48 << 10 };

static unsigned char *batch;
static size_t used, capacity, names_size;
static size_t open_at[DEEPEST], depth;

static void grow(size_t more)
{
    if (more > INT32_MAX - used) {
        fx_inconclusive("one record takes more than 2 GiB");
    }
    capacity = 2 * (used + more);
    if ((batch = realloc(batch, capacity)) == NULL) {
        fx_inconclusive("the system refused memory");
    }
}

static inline unsigned char *claim(size_t size)
{
    if (size > capacity - used) {
        grow(size);
    }
    used += size;
    return batch + used - size;
}

static inline void put_32_bits(unsigned char *place, uint32_t value)
{
    const unsigned char bytes[] = {value & 0xFF, value >> 8 & 0xFF, value >> 16 & 0xFF, value >> 24};
    memcpy(place, bytes, sizeof bytes);
}

static inline unsigned char *put_head(enum kind kind, unsigned field, size_t size, bool is_long)
{
    unsigned char *head = claim(is_long ? LONG_HEAD : 2);
    head[0] = (unsigned char)(kind << FIELD_BITS | field);
    head[1] = is_long ? LONG_SIZE : (unsigned char)size;
    if (is_long) {
        put_32_bits(head + 2, (uint32_t)size);
    }
    return claim(size);
}

void fx_pack_begin(const char *names)
{
    names_size = strlen(names) + 1;
    memcpy(claim(names_size), names, names_size);
}

static void send_batch(void)
{
    fx_put_batch(batch, used);
    used = names_size;
}

void fx_pack_end(void)
{
    send_batch();
    free(batch);
}

static inline void open_item(enum kind kind, unsigned field)
{
    if (depth == DEEPEST) {
        fx_broken("packed records", "they are nested too deep");
    }
    put_head(kind, field, 0, true);
    open_at[depth++] = used;
}

void fx_pack_record(unsigned field)
{
    open_item(KIND_RECORD, field);
}

void fx_pack_list(unsigned field)
{
    open_item(KIND_LIST, field);
}

void fx_pack_close(void)
{
    if (depth == 0) {
        fx_broken("packed records", "one was closed that was not open");
    }
    const size_t start = open_at[--depth];
    put_32_bits(batch + start - 4, (uint32_t)(used - start));
    if (depth == 0 && used >= BATCH_BYTES) {
        send_batch();
    }
}

void fx_pack_text(unsigned field, const void *data, size_t size)
{
    unsigned char *place = put_head(KIND_TEXT, field, size, size >= LONG_SIZE);
    if (size > 0) {
        memcpy(place, data, size);
    }
}

void fx_pack_uint(unsigned field, uint64_t value)
{
    const bool is_wide = value > UINT32_MAX;
    unsigned char *place = put_head(KIND_UINT, field, is_wide ? 8 : 4, false);
    put_32_bits(place, (uint32_t)value);
    if (is_wide) {
        put_32_bits(place + 4, (uint32_t)(value >> 32));
    }
}

void fx_pack_none(unsigned field)
{
    put_head(KIND_NONE, field, 0, false);
}
