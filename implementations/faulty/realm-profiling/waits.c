/* Mistakes in the limits that a caller gives to waits and queries, and in a task's arguments. */
#include "wrapper.h"

realm_status_t realm_event_wait(realm_runtime_t runtime, realm_event_t event, int64_t max_ns, int *poisoned)
{
    if (max_ns != REALM_WAIT_INFINITE && FAULT_IS("limit_in_32_bits")) {
        max_ns = (uint32_t)max_ns;
    } else if (max_ns != REALM_WAIT_INFINITE && FAULT_IS("limit_in_whole_seconds")) {
        max_ns -= max_ns % 1000000000;
    }
    int is_poisoned = 0;
    const realm_status_t status = REAL(realm_event_wait)(runtime, event, max_ns, &is_poisoned);
    if (poisoned != NULL && (is_poisoned || !FAULT_IS("only_poison_is_written"))) {
        *poisoned = is_poisoned;
    }
    return status;
}

realm_status_t realm_processor_query_iter(realm_processor_query_t query, realm_processor_query_cb_t callback, void *data,
                                          size_t most)
{
    return REAL(realm_processor_query_iter)(query, callback, data, FAULT_IS("query_has_no_limit") ? SIZE_MAX : most);
}

realm_status_t realm_runtime_collective_spawn(realm_runtime_t runtime, realm_processor_t processor, realm_task_func_id_t task,
                                              const void *args, size_t arglen, realm_event_t wait_on, int priority,
                                              realm_event_t *event)
{
    wait_on = FAULT_IS("collective_spawn_does_not_wait") ? REALM_NO_EVENT : wait_on;
    return REAL(realm_runtime_collective_spawn)(runtime, processor, task, args, arglen, wait_on, priority, event);
}

realm_status_t realm_processor_spawn(realm_runtime_t runtime, realm_processor_t processor, realm_task_func_id_t task,
                                     const void *args, size_t arglen, const realm_profiling_request_t *requests,
                                     size_t count, realm_event_t wait_on, int priority, realm_event_t *event)
{
    arglen = FAULT_IS("argument_length_in_16_bits") ? (uint16_t)arglen : arglen;
    return REAL(realm_processor_spawn)(runtime, processor, task, args, arglen, requests, count, wait_on, priority, event);
}
