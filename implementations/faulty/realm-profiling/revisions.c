/* The getter of each revision of the proposal, where the two differ or the reference follows neither. */
#include "wrapper.h"

/* A NULL count asks only whether the measurement is there, and an id with no C type never is. */
static realm_status_t as_later_revision(const response_bytes *response, measurement_id id, void *result, size_t *count)
{
    const readable kind = kind_of(id);
    if (response == NULL || response->data == NULL || response->data_size < 2 * sizeof(int)) {
        return REALM_PROFILING_ERROR_INVALID_RESPONSE;
    } else if (kind == READABLE_COUNT) {
        return INVALID_MEASUREMENT;
    } else if (count == NULL) {
        const bool still_reads = FAULT_HAS("still_reads", descriptions[kind].name);
        return real_get(response, id, still_reads ? result : NULL, NULL);
    } else if (IS_LIST(kind)) {
        return real_get(response, id, result, count);
    }
    return result == NULL ? INVALID_MEASUREMENT : real_get(response, id, result, NULL);
}

/* A scalar is read with or without a count, and leaves it alone. */
static realm_status_t as_first_revision(const response_bytes *response, measurement_id id, void *result, size_t *count)
{
    return real_get(response, id, result, IS_LIST(kind_of(id)) ? count : NULL);
}

realm_status_t realm_profiling_response_get_measurement(const response_bytes *response, measurement_id id,
                                                        void *result, size_t *count)
{
    return (FAULT_IS("first_revision") ? as_first_revision : as_later_revision)(response, id, result, count);
}
