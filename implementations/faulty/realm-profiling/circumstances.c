/* Mistakes that show only in a real caller's process. */
#include "wrapper.h"

#include <errno.h>

#include "../untidy.h"

static bool caches_pid, tests_errno, spoils_reads;

__attribute__((constructor)) static void read_settings(void)
{
    caches_pid = FAULT_IS("process_id_cached");
    tests_errno = FAULT_IS("stale_errno_refuses_a_read");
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
    const realm_status_t status = real_get(response, id, result, count);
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
