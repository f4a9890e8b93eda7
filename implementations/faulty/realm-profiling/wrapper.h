/* What the wrappers of this API share. They borrow the fixtures' table of fields and wire reader. */
#ifndef TICKPROOF_REALM_WRAPPER_H
#define TICKPROOF_REALM_WRAPPER_H

#include "fault.h"

#include <limits.h>
#include <stdatomic.h>

#include "../../../c-fixtures/realm-profiling/shared/readable.h"

#define INVALID_MEASUREMENT REALM_PROFILING_ERROR_INVALID_MEASUREMENT
#define INVALID_BUFFER REALM_PROFILING_ERROR_INVALID_BUFFER

static inline realm_status_t real_get(const response_bytes *response, measurement_id id, void *result, size_t *count)
{
    static _Thread_local __typeof__(&realm_profiling_response_get_measurement) real;
    real = real == NULL ? REAL(realm_profiling_response_get_measurement) : real;
    return real(response, id, result, count);
}

/* READABLE_COUNT for an id that has no C type. */
static inline readable kind_of(measurement_id id)
{
    const size_t entries = readable_id(DST_INST, 0) - readable_id(SRC_INST, 0);
    readable kind = 0;
    while (kind < READABLE_COUNT && id - readable_id(kind, 0) >= (IS_COPY_PART(kind) ? entries : 1)) {
        kind++;
    }
    return kind;
}

/* The field that a setting such as "timeline.end_time" names, if it is one of this measurement's. */
static inline const field *field_named(readable kind, const char *setting)
{
    const size_t prefix = strlen(descriptions[kind].name);
    if (strncmp(setting, descriptions[kind].name, prefix) != 0 || setting[prefix] != '.') {
        return NULL;
    }
    const field *which = descriptions[kind].fields;
    while (strcmp(which->name, setting + prefix + 1) != 0) {
        which++;
    }
    return which;
}

/* The mistakes that can be made in one number of `size` bytes. */
static inline uint64_t spoil(uint64_t value, size_t size)
{
    const bool is_never = value == (uint64_t)LLONG_MIN;
    if (FAULT_IS("narrow")) {
        return value & (UINT64_MAX >> (64 - 4 * size));
    } else if (FAULT_IS("through_double")) {
        return value >= UINT64_MAX - 2048 ? value : (uint64_t)(double)value;
    } else if (FAULT_IS("never_is_zero")) {
        return is_never ? 0 : value;
    } else if (FAULT_IS("whole_seconds_dropped")) {
        return is_never ? value : value % 1000000000;
    } else if (FAULT_IS("scaled")) {
        return is_never ? value : value * (uint64_t)FAULT_NUMBER("times") / (uint64_t)FAULT_NUMBER("over");
    } else if (FAULT_IS("shifted")) {
        return is_never ? value : value + (uint64_t)FAULT_NUMBER("by");
    }
    return value;
}

static inline void leak(size_t size)
{
    static void *volatile lost;
    lost = malloc(size);
    (void)lost;
}

#endif
