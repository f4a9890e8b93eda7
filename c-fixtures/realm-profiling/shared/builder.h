/* Builds responses without a runtime, with a different value in every field. */
#ifndef TICKPROOF_REALM_BUILDER_H
#define TICKPROOF_REALM_BUILDER_H

#include "readable.h"

#pragma GCC visibility push(hidden)

typedef struct {
    uint64_t seed;
    /* Bit i stands for wire_id_at(i), and the bit after those for `client_ids` ids of a client's own. */
    uint32_t present;
    size_t client_ids;
    /* Of each list. The parts of a copy have these lengths in entry `entry`, and others elsewhere. */
    size_t lengths[READABLE_COUNT];
    size_t entry;
    /* Symbol number `special_symbol` is `special_length` bytes long. */
    size_t special_symbol, special_length;
    /* Draws every value from the ends of its range. */
    bool uses_extremes;
    size_t payload_size;
} blueprint;

/* Every id, with short lists that all differ in length. */
blueprint usual_blueprint(void);
uint32_t presence_bit(measurement_id id);

/* The caller frees `data`. */
response_bytes build_response(const blueprint *plan);

/* A read-only copy, itself in read-only memory, that starts `skew` bytes past a multiple of eight
 * and ends as near to a guard page as that allows. */
const response_bytes *sealed_copy(const void *data, size_t size, size_t skew);

#pragma GCC visibility pop
#endif
