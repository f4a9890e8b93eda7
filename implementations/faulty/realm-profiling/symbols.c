/* The getter copies backtrace symbols itself, with one mistake. */
#include "wrapper.h"

static realm_status_t copy_symbol(char *out, wire_cursor text)
{
    size_t length = FAULT_IS("symbol_length_in_16_bits") ? (uint16_t)text.left : text.left;
    const size_t longest = LONGEST_SYMBOL + (size_t)FAULT_NUMBER("excess");
    if (length > longest) {
        if (!FAULT_IS("long_symbol_is_truncated")) {
            return FAULT_IS("long_symbol_is_skipped") ? REALM_SUCCESS : INVALID_BUFFER;
        }
        length = longest;
    }
    memcpy(out, text.next, length);
    const bool omits_terminator = (FAULT_IS("maximum_has_no_terminator") && length > LONGEST_SYMBOL) ||
                                  (FAULT_IS("empty_symbol_is_not_written") && length == 0);
    if (!omits_terminator && !FAULT_IS("no_terminator")) {
        out[length] = '\0';
    }
    return REALM_SUCCESS;
}

realm_status_t realm_profiling_response_get_measurement(const response_bytes *response, measurement_id id,
                                                        void *result, size_t *count)
{
    size_t length = 0;
    if (id != PMID_OP_BACKTRACE_SYMBOLS || result == NULL || count == NULL ||
        real_get(response, id, NULL, &length) != REALM_SUCCESS || length > *count) {
        return real_get(response, id, result, count);
    }
    realm_profiling_operation_backtrace_symbol_t *out = result;
    wire_cursor symbols = sent_in(response, BACKTRACE_SYMBOLS, 0).elements;
    realm_status_t status = REALM_SUCCESS;
    size_t written = 0;
    while (written < length && status == REALM_SUCCESS) {
        status = copy_symbol(out[written++].symbol, wire_take_bytes(&symbols, wire_take(&symbols, 4)));
    }
    *count = FAULT_IS("long_symbol_shortens_the_count") ? written - (status != REALM_SUCCESS) : length;
    return status;
}
