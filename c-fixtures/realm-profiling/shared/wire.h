/* An independent reader of response bytes. It never reads outside them, whatever they hold. */
#ifndef TICKPROOF_REALM_WIRE_H
#define TICKPROOF_REALM_WIRE_H

#include "names.h"

#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

typedef realm_profiling_response_t response_bytes;

typedef struct {
    const unsigned char *next;
    size_t left;
    bool failed; /* It was asked for more than it holds, or the id is absent. */
} wire_cursor;

/* An unsigned number of 1, 4 or 8 bytes, in host order. */
uint64_t load_number(const void *bytes, size_t width);
void store_number(void *bytes, size_t width, uint64_t value);

/* Each gives 0, or nothing, once the cursor has failed. */
uint64_t wire_take(wire_cursor *cursor, size_t width);
wire_cursor wire_take_bytes(wire_cursor *cursor, uint64_t size);
wire_cursor wire_take_list(wire_cursor *cursor, size_t element_size);

size_t wire_count(const response_bytes *response);
measurement_id wire_id(const response_bytes *response, size_t index);
wire_cursor wire_body(const response_bytes *response, measurement_id id);
wire_cursor wire_payload(const response_bytes *response);
bool wire_has(const response_bytes *response, measurement_id id);
/* The eight-byte word number `index` of a body. */
uint64_t wire_word(const response_bytes *response, measurement_id id, size_t index);

/* The first way in which the bytes break the format, or NULL. */
const char *wire_flaw(const response_bytes *response);

enum { SOURCE_INSTANCES, DESTINATION_INSTANCES, SOURCE_FIELDS, DESTINATION_FIELDS, COPY_PART_COUNT };
typedef struct {
    wire_cursor parts[COPY_PART_COUNT];
    uint64_t summary[6]; /* Indirection instances, indirection fields, request type and hops. */
} wire_copy_entry;
wire_copy_entry wire_take_copy_entry(wire_cursor *cursor);

#pragma GCC visibility pop
#endif
