/* The proposal's getter. Realm finds and decodes the measurement; the rules around that are ours. */
#include <realm/realm_c.h>

#include <string.h>

#include "bridge.h"

static bridge_query query_for(realm_profiling_measurement_id_t id)
{
    const unsigned bases[] = {PMID_OP_COPY_INFO_SRC_INST, PMID_OP_COPY_INFO_DST_INST, PMID_OP_COPY_INFO_SRC_FIELD,
                              PMID_OP_COPY_INFO_DST_FIELD};
    for (unsigned i = 0; i < sizeof bases / sizeof *bases; i++) {
        if (id - bases[i] < bases[1] - bases[0]) {
            return (bridge_query){PMID_OP_COPY_INFO, SOURCES + i, id - bases[i]};
        }
    }
    if (id == PMID_OP_BACKTRACE_PCS || id == PMID_OP_BACKTRACE_SYMBOLS) {
        return (bridge_query){PMID_OP_BACKTRACE, id == PMID_OP_BACKTRACE_PCS ? ADDRESSES : SYMBOLS, 0};
    }
    return (bridge_query){id, WHOLE, 0};
}

static void count_element(void *length, const bridge_element *element)
{
    (void)element;
    ++*(size_t *)length;
}

typedef struct {
    bridge_query query;
    void *result;
    size_t written;
    bool met_long_symbol;
} output;

#define NEXT(type) ((type *)out->result)[out->written++]
#define PUT(type, ...) (NEXT(type) = (type){__VA_ARGS__})

static void write_part(output *out, const bridge_element *element)
{
    const uint64_t value = element->words[0];
    if (out->query.part == SYMBOLS) {
        out->met_long_symbol |= value >= PMID_OP_BACKTRACE_SYMBOLS_MAX_LENGTH;
        if (!out->met_long_symbol) {
            memcpy(NEXT(realm_profiling_operation_backtrace_symbol_t).symbol, element->text, value + 1);
        }
    } else if (out->query.part == ADDRESSES) {
        PUT(uintptr_t, value);
    } else if (out->query.part == SOURCES || out->query.part == DESTINATIONS) {
        PUT(realm_region_instance_t, value);
    } else {
        PUT(realm_field_id_t, (realm_field_id_t)value);
    }
}

/* Our structs have their members in the order of Realm's. */
static void write_element(void *context, const bridge_element *element)
{
    output *out = context;
    const uint64_t *word = element->words;
    if (out->query.part != WHOLE) {
        write_part(out, element);
        return;
    }
    switch (out->query.id) {
    case PMID_OP_TIMELINE:
        PUT(realm_profiling_operation_timeline_t, word[0], word[1], word[2], word[3], word[4]);
        break;
    case PMID_OP_TIMELINE_GPU:
        PUT(realm_profiling_operation_timeline_gpu_t, word[0], word[1]);
        break;
    case PMID_OP_PROC_USAGE:
        PUT(realm_profiling_operation_processor_usage_t, word[0]);
        break;
    case PMID_OP_MEM_USAGE:
        PUT(realm_profiling_operation_memory_usage_t, word[0], word[1], word[2]);
        break;
    case PMID_INST_TIMELINE:
        PUT(realm_profiling_instance_timeline_t, word[0], word[1], word[2], word[3]);
        break;
    case PMID_INST_MEM_USAGE:
        PUT(realm_profiling_instance_memory_usage_t, word[0], word[1], word[2]);
        break;
    case PMID_OP_EVENT_WAITS:
        PUT(realm_profiling_operation_event_wait_interval_t, word[0], word[1], word[2], word[3]);
        break;
    case PMID_OP_COPY_INFO:
        PUT(realm_profiling_operation_copy_info_t, word[0], word[1], word[2], word[3], word[4], word[5]);
        break;
    }
}

realm_status_t realm_profiling_response_get_measurement(const realm_profiling_response_t *response,
                                                        realm_profiling_measurement_id_t id, void *result,
                                                        size_t *result_count)
{
    if (response == NULL || response->data == NULL || response->data_size < 2 * sizeof(int)) {
        return REALM_PROFILING_ERROR_INVALID_RESPONSE;
    }
    const bridge_query query = query_for(id);
    const bool is_readable = id != PMID_OP_BACKTRACE && id != PMID_REALM_LAST;
    if (!is_readable || !bridge_has(response->data, response->data_size, query.id)) {
        return REALM_PROFILING_ERROR_INVALID_MEASUREMENT;
    }
    if (result == NULL && result_count == NULL) {
        return REALM_SUCCESS;
    }
    size_t length = 0;
    const bridge_outcome outcome = bridge_read(response->data, response->data_size, query, count_element, &length);
    if (outcome != BRIDGE_READ) {
        return outcome == BRIDGE_ABSENT ? REALM_PROFILING_ERROR_INVALID_MEASUREMENT
                                        : REALM_PROFILING_ERROR_INVALID_RESPONSE;
    }
    const bool is_list = query.id == PMID_OP_EVENT_WAITS || query.id == PMID_OP_COPY_INFO || query.part != WHOLE;
    const bool fits = !is_list || result == NULL || (result_count != NULL && *result_count >= length);
    if (result_count != NULL) {
        *result_count = length;
    }
    output out = {.query = query, .result = result};
    if (fits && result != NULL) {
        bridge_read(response->data, response->data_size, query, write_element, &out);
    }
    return fits && !out.met_long_symbol ? REALM_SUCCESS : REALM_PROFILING_ERROR_INVALID_BUFFER;
}
