/* A growing run of bytes, and allocation that cannot fail. */
#ifndef TICKPROOF_REMARKS_BYTES_H
#define TICKPROOF_REMARKS_BYTES_H

#include <stdlib.h>
#include <string.h>

#include "fixture.h"

struct bytes {
    char *data;
    size_t size, capacity;
};

void *zeroed(size_t count, size_t size);
void bytes_add(struct bytes *bytes, const void *data, size_t size);
void bytes_add_string(struct bytes *bytes, const char *string);

#endif
