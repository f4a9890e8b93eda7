/* A task, a copy or an instance: the three things that take profiling requests. */
#ifndef TICKPROOF_REALM_OPERATION_H
#define TICKPROOF_REALM_OPERATION_H

#include "session.h"

#pragma GCC visibility push(hidden)

enum { MOST_DIMENSIONS = 3, FIELD_COUNT = 4, INSTANCE_COUNT = 3, MOST_ROUTES = 8 };

typedef struct {
    size_t dimensions;
    long long extents[MOST_DIMENSIONS];
    bool has_int_coordinates;
    bool is_interleaved;
} shape;

typedef struct {
    enum { TASK, COPY, INSTANCE } kind;
    realm_processor_t processor;
    call work;
    shape shape;
    /* For a copy, such as "a0>b0,a1>c1": field 0 of instance a to field 0 of b, and so on. */
    const char *routes;
    /* A copy uses all three, each larger than the copy. An INSTANCE is the first. */
    realm_region_instance_t instances[INSTANCE_COUNT];
    realm_memory_t memories[INSTANCE_COUNT];
    realm_event_t event;
    fx_atomic runs; /* Of the task's usual body. */
} operation;

/* The arguments of a create or copy call, for a fixture to spoil. They point into themselves. */
typedef struct {
    realm_region_instance_create_params_t create;
    realm_region_instance_copy_params_t copy;
    long long wide[2][MOST_DIMENSIONS];
    int narrow[2][MOST_DIMENSIONS];
    realm_field_id_t ids[FIELD_COUNT];
    size_t sizes[FIELD_COUNT];
    realm_copy_src_dst_field_t sources[MOST_ROUTES], destinations[MOST_ROUTES];
} arguments;

/* Fields take 4, 8, 4 and 1 bytes, and no two instances share a field id. */
realm_field_id_t field_id(size_t instance, size_t field);
void describe_instance(arguments *out, const operation *self, size_t instance, long long margin);
void describe_copy(arguments *out, const operation *self);

/* `kind` is "task", "copy" or "instance". Parameters may change the shape, routes and placement. */
void operation_prepare(operation *self, const char *kind);
/* For the parameter `outcome`: a poisoned event for "poisoned", and otherwise none. "too_big"
 * makes the instance larger than any memory. */
realm_event_t operation_doom(operation *self);
realm_status_t operation_submit(operation *self, realm_profiling_request_t *requests, size_t count,
                                realm_event_t wait_on);
/* Waits for it, and destroys an instance that was allocated. Returns whether it was poisoned. */
bool operation_finish(operation *self);

#pragma GCC visibility pop
#endif
