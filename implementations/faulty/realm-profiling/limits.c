/* Fixed tables, narrow sizes, a weak checksum, and windows of a few instructions. */
#include "wrapper.h"

#include <pthread.h>

typedef realm_profiling_request_t request;

/* Read once: a look-up in every call would widen the windows. */
static const char *mistake;
static size_t limit;
static __typeof__(&realm_processor_spawn) real_spawn;

#define IS(name) (strcmp(mistake, name) == 0)

__attribute__((constructor)) static void read_settings(void)
{
    mistake = FAULT_TEXT("kind");
    limit = (size_t)FAULT_NUMBER("limit");
    real_spawn = REAL(realm_processor_spawn);
}

static realm_status_t through_checksum_cache(const response_bytes *response, void *result, size_t *count)
{
    static _Thread_local realm_profiling_operation_timeline_t cached;
    static _Thread_local uint64_t key;
    uint64_t sum = 1;
    for (size_t at = 0; at + 8 <= response->data_size; at += 8) {
        sum += load_number((const char *)response->data + at, 8);
    }
    const realm_status_t status = sum == key ? REALM_SUCCESS : real_get(response, PMID_OP_TIMELINE, &cached, count);
    key = status == REALM_SUCCESS ? sum : 0;
    if (status == REALM_SUCCESS) {
        memcpy(result, &cached, sizeof cached);
    }
    return status;
}

realm_status_t realm_profiling_response_get_measurement(const response_bytes *response, measurement_id id,
                                                        void *result, size_t *count)
{
    if (response == NULL || response->data == NULL || result == NULL || count == NULL) {
        return real_get(response, id, result, count);
    } else if (IS("cache_keyed_by_a_sum") && id == PMID_OP_TIMELINE) {
        return through_checksum_cache(response, result, count);
    } else if (IS("id_count_of_the_table_in_16_bits") && (uint16_t)wire_count(response) == 0) {
        return INVALID_MEASUREMENT;
    } else if (IS("response_size_in_24_bits")) {
        return real_get(&(response_bytes){response->data, response->data_size & 0xFFFFFF}, id, result, count);
    }
    const realm_status_t status = real_get(response, id, result, count);
    if (status == REALM_SUCCESS && IS("count_passes_through_a_static")) {
        static volatile size_t staged;
        staged = *count;
        *count = staged;
    } else if (status == REALM_SUCCESS && IS("list_that_just_fills_a_scratch_buffer") && *count == limit) {
        memset((char *)result + (limit - 1) * descriptions[kind_of(id)].element_size, 0, 4);
    } else if (status == REALM_SUCCESS && IS("symbol_that_just_fills_a_scratch_buffer") && id == PMID_OP_BACKTRACE_SYMBOLS) {
        realm_profiling_operation_backtrace_symbol_t *symbols = result;
        for (size_t i = 0; i < *count; i++) {
            symbols[i].symbol[limit - 1] = strlen(symbols[i].symbol) == limit ? '\0' : symbols[i].symbol[limit - 1];
        }
    }
    return status;
}

realm_status_t realm_processor_spawn(realm_runtime_t runtime, realm_processor_t processor, realm_task_func_id_t task,
                                     const void *args, size_t arglen, const request *requests, size_t count,
                                     realm_event_t wait_on, int priority, realm_event_t *event)
{
    static atomic_size_t pending, spawns;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    request changed;
    if (requests != NULL && count == 1) {
        changed = *requests;
        requests = &changed;
    }
    if (count == 1 && IS("payload_passes_through_a_static")) {
        static const void *volatile staged;
        staged = changed.payload;
        changed.payload = staged;
    } else if (count == 1 && IS("payload_of_at_most") && changed.payload_size > limit) {
        changed.payload_size = limit;
    } else if (count == 1 && IS("ids_of_at_most") && changed.num_measurements > limit) {
        changed.num_measurements = changed.measurement_ids[0] == changed.measurement_ids[1] ? changed.num_measurements : limit;
    } else if (IS("requests_of_at_most") && count > limit) {
        count = limit;
    } else if ((IS("pending_table") && wait_on != REALM_NO_EVENT && ++pending > limit) ||
               (IS("serial_number_in_16_bits") && count > 0 && (uint16_t)++spawns == 0)) {
        count = 0;
    } else if (IS("lock_is_tried_a_million_times")) {
        size_t left = 1000000;
        while (left > 0 && pthread_mutex_trylock(&lock) != 0) {
            left--;
        }
        const realm_status_t status =
            real_spawn(runtime, processor, task, args, arglen, requests, left > 0 ? count : 0, wait_on, priority, event);
        if (left > 0) {
            pthread_mutex_unlock(&lock);
        }
        return status;
    }
    return real_spawn(runtime, processor, task, args, arglen, requests, count, wait_on, priority, event);
}

realm_status_t realm_region_instance_copy(realm_runtime_t runtime, const realm_region_instance_copy_params_t *params,
                                          const request *requests, size_t count, realm_event_t wait_on, int priority,
                                          realm_event_t *event)
{
    realm_region_instance_copy_params_t changed;
    if (params != NULL && IS("field_count_in_8_bits")) {
        changed = *params;
        changed.num_fields = (uint8_t)changed.num_fields;
        params = &changed;
    }
    return REAL(realm_region_instance_copy)(runtime, params, requests, count, wait_on, priority, event);
}
