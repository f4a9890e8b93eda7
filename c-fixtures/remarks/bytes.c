#include "bytes.h"

void *zeroed(size_t count, size_t size)
{
    void *block = calloc(count + 1, size);
    if (block == NULL) {
        fx_inconclusive("the system refused memory");
    }
    return block;
}

FX_HOT void bytes_add(struct bytes *bytes, const void *data, size_t size)
{
    if (size == 0) {
        return;
    }
    if (size > bytes->capacity - bytes->size) {
        bytes->capacity = 2 * (bytes->size + size);
        bytes->data = realloc(bytes->data, bytes->capacity);
        if (bytes->data == NULL) {
            fx_inconclusive("the system refused memory");
        }
    }
    memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
}

void bytes_add_string(struct bytes *bytes, const char *string)
{
    bytes_add(bytes, string, strlen(string));
}
