/* The getter gets one field of its output wrong. */
#include "wrapper.h"

static void spoil_element(const field *which, const field *other, char *element)
{
    const uint64_t value = load_number(element + which->offset, which->size);
    if (other != NULL) {
        store_number(element + which->offset, which->size, load_number(element + other->offset, other->size));
        store_number(element + other->offset, other->size, value);
    } else {
        store_number(element + which->offset, which->size, spoil(value, which->size));
    }
}

realm_status_t realm_profiling_response_get_measurement(const response_bytes *response, measurement_id id,
                                                        void *result, size_t *count)
{
    const readable kind = kind_of(id);
    const realm_status_t status = real_get(response, id, result, count);
    const field *which = kind == READABLE_COUNT ? NULL : field_named(kind, FAULT_TEXT("field"));
    if (status == REALM_SUCCESS && result != NULL && which != NULL) {
        for (size_t i = (size_t)FAULT_NUMBER("from_element"); i < (IS_LIST(kind) ? *count : 1); i++) {
            spoil_element(which, FAULT_IS("swapped") ? which + 1 : NULL,
                          (char *)result + i * descriptions[kind].element_size);
        }
    }
    return status;
}
