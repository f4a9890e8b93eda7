/* The getter goes wrong before it reaches a measurement: in its arguments, or in the table of contents. */
#include "wrapper.h"

static bool is_lost(const response_bytes *response, measurement_id id)
{
    const readable kind = kind_of(id);
    const measurement_id parent = kind == READABLE_COUNT ? id : descriptions[kind].parent;
    const size_t count = wire_count(response);
    const wire_cursor body = wire_body(response, parent);
    const ptrdiff_t offset = body.failed ? 0 : body.next - (const unsigned char *)response->data;
    return (FAULT_IS("search_misses_the_last") && count > 1 && wire_id(response, count - 1) == parent) ||
           (FAULT_IS("search_misses_the_first") && count > 1 && wire_id(response, 0) == parent) ||
           (FAULT_IS("table_of_at_most_32") && count > 32) ||
           (FAULT_IS("offsets_in_16_bits") && offset > UINT16_MAX);
}

static void read_byte(const response_bytes *response, size_t offset)
{
    (void)((const volatile char *)response->data)[offset];
}

static realm_status_t search(response_bytes response, measurement_id id, void *result, size_t *count)
{
    const uint32_t *table = response.data;
    if (FAULT_IS("reads_one_byte_too_far")) {
        read_byte(&response, response.data_size);
    } else if (FAULT_IS("trusts_the_count")) {
        read_byte(&response, 4 + 8 * (size_t)table[0]);
    } else if (FAULT_IS("trusts_the_offsets") && wire_count(&response) == 1) {
        response.data_size = table[3];
    } else if (FAULT_IS("trusts_a_length") && id == PMID_OP_EVENT_WAITS) {
        read_byte(&response, 16 + 32 * (size_t)wire_word(&response, id, 0));
    } else if (FAULT_IS("length_check_overflows") && wire_word(&response, id, 0) >> 61 != 0) {
        return REALM_SUCCESS;
    } else if (FAULT_IS("sorts_the_table_in_place")) {
        *(volatile uint32_t *)table = table[0];
    } else if (FAULT_IS("needs_alignment")) {
        response.data = (const void *)((uintptr_t)response.data / 8 * 8);
    } else if (FAULT_IS("checks_offsets_first") && wire_flaw(&response) != NULL) {
        return REALM_PROFILING_ERROR_INVALID_RESPONSE;
    } else if (FAULT_IS("id_in_16_bits")) {
        id = (uint16_t)id;
    } else if (FAULT_IS("backtrace_means_addresses") && id == PMID_OP_BACKTRACE) {
        id = PMID_OP_BACKTRACE_PCS;
    } else if (FAULT_IS("end_marker_probes_as_present") && id == PMID_REALM_LAST && result == NULL && count == NULL) {
        return REALM_SUCCESS;
    }
    return is_lost(&response, id) ? INVALID_MEASUREMENT : real_get(&response, id, result, count);
}

realm_status_t realm_profiling_response_get_measurement(const response_bytes *response, measurement_id id,
                                                        void *result, size_t *count)
{
    if (response != NULL && response->data != NULL && response->data_size != 0) {
        return search(*response, id, result, count);
    }
    const bool is_half_empty = response != NULL && (response->data != NULL || response->data_size != 0);
    if (FAULT_IS("null_is_invalid_parameter") && response == NULL) {
        return REALM_ERROR_INVALID_PARAMETER;
    } else if (FAULT_IS("no_data_is_no_measurement") && response != NULL) {
        return INVALID_MEASUREMENT;
    } else if (FAULT_IS("probe_skips_the_response_check") && result == NULL && count == NULL) {
        return REALM_SUCCESS;
    } else if (FAULT_IS("needs_both_halves_empty") && is_half_empty) {
        read_byte(response, 0);
        return INVALID_MEASUREMENT;
    }
    return real_get(response, id, result, count);
}
