/* The proposal's spawn, create and copy. Each turns its array of requests into a request set, and
 * calls the released function of the same name, which takes one. */
#define _GNU_SOURCE
#include <realm/realm_c.h>

#include <dlfcn.h>

#include "bridge.h"

#define RELEASED(...) ((realm_status_t(*)(__VA_ARGS__))dlsym(RTLD_NEXT, __func__))

/* The caller deletes `*set`, whatever the status. */
static realm_status_t convert(const realm_profiling_request_t *requests, size_t count, void **set)
{
    *set = bridge_new_set();
    for (size_t i = 0; requests != NULL && i < count; i++) {
        const realm_profiling_request_t *from = &requests[i];
        if (from->response_proc == REALM_NO_PROC) {
            return REALM_PROCESSOR_ERROR_INVALID_PROCESSOR;
        }
        if (from->measurement_ids == NULL || from->num_measurements == 0) {
            return REALM_PROFILING_ERROR_INVALID_MEASUREMENT;
        }
        void *request = bridge_add_request(*set, from->response_proc, from->response_task_id, from->priority,
                                           from->report_if_empty, from->payload, from->payload_size);
        for (size_t j = 0; j < from->num_measurements; j++) {
            bridge_add_measurement(request, from->measurement_ids[j]);
        }
    }
    return REALM_SUCCESS;
}

realm_status_t realm_processor_spawn(realm_runtime_t runtime, realm_processor_t target_proc,
                                     realm_task_func_id_t task_id, const void *args, size_t arglen,
                                     const realm_profiling_request_t *requests, size_t num_requests,
                                     realm_event_t wait_on, int priority, realm_event_t *event)
{
    void *set;
    realm_status_t status = convert(requests, num_requests, &set);
    if (status == REALM_SUCCESS) {
        status = RELEASED(realm_runtime_t, realm_processor_t, realm_task_func_id_t, const void *, size_t, void *,
                          realm_event_t, int, realm_event_t *)(runtime, target_proc, task_id, args, arglen, set,
                                                               wait_on, priority, event);
    }
    bridge_delete_set(set);
    return status;
}

realm_status_t realm_region_instance_create(realm_runtime_t runtime,
                                            const realm_region_instance_create_params_t *params,
                                            const realm_profiling_request_t *requests, size_t num_requests,
                                            realm_event_t wait_on, realm_region_instance_t *instance,
                                            realm_event_t *event)
{
    void *set;
    realm_status_t status = convert(requests, num_requests, &set);
    if (status == REALM_SUCCESS) {
        status = RELEASED(realm_runtime_t, const void *, void *, realm_event_t, realm_region_instance_t *,
                          realm_event_t *)(runtime, params, set, wait_on, instance, event);
    }
    bridge_delete_set(set);
    return status;
}

realm_status_t realm_region_instance_copy(realm_runtime_t runtime, const realm_region_instance_copy_params_t *params,
                                          const realm_profiling_request_t *requests, size_t num_requests,
                                          realm_event_t wait_on, int priority, realm_event_t *event)
{
    void *set;
    realm_status_t status = convert(requests, num_requests, &set);
    if (status == REALM_SUCCESS) {
        status = RELEASED(realm_runtime_t, const void *, void *, realm_event_t, int,
                          realm_event_t *)(runtime, params, set, wait_on, priority, event);
    }
    bridge_delete_set(set);
    return status;
}
