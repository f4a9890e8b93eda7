/* Mistakes that show only in a real caller's process. */
#include "wrapper.h"

#include <errno.h>

#include "../untidy.h"

static bool caches_pid, tests_errno, spoils_reads, caches_absence;

__attribute__((constructor)) static void read_settings(void)
{
    caches_pid = FAULT_IS("process_id_cached");
    tests_errno = FAULT_IS("stale_errno_refuses_a_read");
    caches_absence = FAULT_IS("absence_cached_by_address");
    spoils_reads = FAULT_IS("on_refused_read");
}

realm_status_t realm_profiling_response_get_measurement(const response_bytes *response, measurement_id id, void *result,
                                                        size_t *count)
{
    static pid_t first_process;
    first_process = first_process == 0 ? getpid() : first_process;
    if ((caches_pid && first_process != getpid()) || (tests_errno && errno == ENOMEM)) {
        return REALM_PROFILING_ERROR_INVALID_RESPONSE;
    }
    static _Thread_local response_bytes lacking;
    static _Thread_local measurement_id lacked;
    if (caches_absence && response != NULL && lacking.data != NULL && response->data == lacking.data &&
        response->data_size == lacking.data_size && id == lacked) {
        return INVALID_MEASUREMENT;
    }
    const realm_status_t status = real_get(response, id, result, count);
    lacking = status == INVALID_MEASUREMENT ? *response : (response_bytes){0};
    lacked = id;
    if (spoils_reads && status == INVALID_BUFFER) {
        be_untidy();
    }
    return status;
}

realm_status_t realm_processor_spawn(realm_runtime_t runtime, realm_processor_t processor, realm_task_func_id_t task,
                                     const void *args, size_t arglen, const realm_profiling_request_t *requests,
                                     size_t count, realm_event_t wait_on, int priority, realm_event_t *event)
{
    if (FAULT_IS("ids_reordered_in_place") && count > 0 && requests->num_measurements > 1) {
        const measurement_id first = requests->measurement_ids[0];
        requests->measurement_ids[0] = requests->measurement_ids[1];
        requests->measurement_ids[1] = first;
    }
    if (FAULT_IS("equal_requests_merged") && requests != NULL && count > 1 &&
        memcmp(&requests[count - 1], &requests[count - 2], sizeof *requests) == 0) {
        count--;
    }
    if (FAULT_IS("payload_staged_on_the_stack") && requests != NULL && count > 0) {
        volatile char staged[requests->payload_size + 1];
        for (size_t at = sizeof staged; at > 0; at--) {
            staged[at - 1] = 0;
        }
    }
    if (FAULT_IS("on_spawn")) {
        be_untidy();
    }
    return REAL(realm_processor_spawn)(runtime, processor, task, args, arglen, requests, count, wait_on, priority, event);
}

/* Stands for a lock that is held during the callback, without the wait for a timeout. */
static _Thread_local bool is_iterating;

realm_status_t realm_processor_query_iter(realm_processor_query_t query, realm_processor_query_cb_t callback, void *data,
                                          size_t most)
{
    if (FAULT_IS("iteration_is_not_reentrant") && is_iterating) {
        return REALM_ERROR;
    }
    is_iterating = true;
    const realm_status_t status = REAL(realm_processor_query_iter)(query, callback, data, most);
    is_iterating = false;
    return status;
}

static _Thread_local bool is_among_memories;

realm_status_t realm_memory_query_iter(realm_memory_query_t query, realm_memory_query_cb_t callback, void *data, size_t most)
{
    is_among_memories = true;
    const realm_status_t status = REAL(realm_memory_query_iter)(query, callback, data, most);
    is_among_memories = false;
    return status;
}

realm_status_t realm_memory_query_create(realm_runtime_t runtime, realm_memory_query_t *query)
{
    const bool is_refused = FAULT_IS("no_new_query_in_an_iteration") && is_among_memories;
    return is_refused ? REALM_ERROR : REAL(realm_memory_query_create)(runtime, query);
}

realm_status_t realm_runtime_init(realm_runtime_t runtime, int *argc, char ***argv)
{
    if (FAULT_IS("start_ignores_sigpipe")) {
        signal(SIGPIPE, SIG_IGN);
    }
    return REAL(realm_runtime_init)(runtime, argc, argv);
}
