/* An argument of a runtime call is narrowed, ignored or taken for another. */
#include "wrapper.h"

static size_t changed_limit(size_t limit)
{
    return FAULT_IS("query_limit_of_zero_is_none") && limit == 0 ? SIZE_MAX
           : FAULT_IS("query_limit_in_16_bits")                  ? (uint16_t)limit
                                                                 : limit;
}

realm_status_t realm_processor_query_iter(realm_processor_query_t query, realm_processor_query_cb_t cb, void *data, size_t limit)
{
    return REAL(realm_processor_query_iter)(query, cb, data, changed_limit(limit));
}

realm_status_t realm_memory_query_restrict_to_kind(realm_memory_query_t query, realm_memory_kind_t kind)
{
    return FAULT_IS("rare_memory_kinds_match_all") && kind > REGDMA_MEM ? REALM_SUCCESS
                                                                        : REAL(realm_memory_query_restrict_to_kind)(query, kind);
}

realm_status_t realm_profiling_response_get_measurement(const realm_profiling_response_t *response,
                                                        realm_profiling_measurement_id_t id, void *result, size_t *count)
{
    if (!FAULT_IS("aligned_copy_leaks_on_refusal") || response == NULL || (uintptr_t)response->data % 8 == 0) {
        return REAL(realm_profiling_response_get_measurement)(response, id, result, count);
    }
    void *aligned = memcpy(malloc(response->data_size), response->data, response->data_size);
    const realm_status_t status = REAL(realm_profiling_response_get_measurement)(
        &(realm_profiling_response_t){aligned, response->data_size}, id, result, count);
    free(status == REALM_SUCCESS ? aligned : NULL);
    return status;
}

realm_status_t realm_user_event_trigger(realm_runtime_t runtime, realm_user_event_t event, realm_event_t wait_on,
                                        int ignore_faults)
{
    return REAL(realm_user_event_trigger)(runtime, event, wait_on,
                                          FAULT_IS("ignore_faults_in_a_byte") ? (uint8_t)ignore_faults : ignore_faults);
}

realm_status_t realm_event_wait(realm_runtime_t runtime, realm_event_t event, int64_t max_ns, int *poisoned)
{
    const realm_status_t status = REAL(realm_event_wait)(runtime, event, max_ns, poisoned);
    if (FAULT_IS("timed_wait_hides_poison") && max_ns != REALM_WAIT_INFINITE && poisoned != NULL) {
        *poisoned = 0;
    }
    return status;
}

realm_status_t realm_runtime_collective_spawn(realm_runtime_t runtime, realm_processor_t processor, realm_task_func_id_t task,
                                              const void *args, size_t size, realm_event_t wait_on, int priority,
                                              realm_event_t *event)
{
    priority = FAULT_IS("collective_spawn_drops_priority") ? 0 : priority;
    return REAL(realm_runtime_collective_spawn)(runtime, processor, task, args, size, wait_on, priority, event);
}

realm_status_t realm_region_instance_copy(realm_runtime_t runtime, const realm_region_instance_copy_params_t *params,
                                          const realm_profiling_request_t *requests, size_t count, realm_event_t wait_on,
                                          int priority, realm_event_t *event)
{
    realm_region_instance_copy_params_t changed;
    long long upper[3];
    if (FAULT_IS("bounds_through_a_double") && params != NULL && params->coord_type == REALM_COORD_TYPE_LONG_LONG &&
        params->upper_bound != NULL && params->num_dims <= 3) {
        for (size_t i = 0; i < params->num_dims; i++) {
            upper[i] = (long long)(double)((const long long *)params->upper_bound)[i];
        }
        changed = *params;
        changed.upper_bound = upper;
        params = &changed;
    }
    return REAL(realm_region_instance_copy)(runtime, params, requests, count, wait_on, priority, event);
}
