/* The work itself, or the check of its arguments, goes wrong. */
#include "wrapper.h"

static realm_region_instance_t latest_instance;

static realm_status_t renumber(realm_status_t status)
{
    return FAULT_IS("generic_error") && FAULT_HAS("status", status_name(status)) ? REALM_ERROR : status;
}

realm_status_t realm_event_wait(realm_runtime_t runtime, realm_event_t event, int64_t max_ns, int *poisoned)
{
    const realm_status_t status = REAL(realm_event_wait)(runtime, event, max_ns, poisoned);
    return FAULT_IS("timeout_is_an_error") && max_ns != REALM_WAIT_INFINITE ? REALM_ERROR : renumber(status);
}

realm_status_t realm_user_event_trigger(realm_runtime_t runtime, realm_user_event_t event, realm_event_t wait_on,
                                        int ignore_faults)
{
    ignore_faults = ignore_faults && !FAULT_IS("faults_are_never_ignored");
    return REAL(realm_user_event_trigger)(runtime, event, wait_on, ignore_faults);
}

realm_status_t realm_region_instance_create(realm_runtime_t runtime,
                                            const realm_region_instance_create_params_t *params,
                                            const realm_profiling_request_t *requests, size_t count, realm_event_t wait_on,
                                            realm_region_instance_t *instance, realm_event_t *event)
{
    wait_on = FAULT_IS("allocation_does_not_wait") ? REALM_NO_EVENT : wait_on;
    const realm_status_t status =
        REAL(realm_region_instance_create)(runtime, params, requests, count, wait_on, instance, event);
    latest_instance = status == REALM_SUCCESS ? *instance : latest_instance;
    return renumber(status);
}

realm_status_t realm_region_instance_destroy(realm_runtime_t runtime, realm_region_instance_t instance,
                                             realm_event_t wait_on)
{
    wait_on = FAULT_IS("deleted_at_the_call") ? REALM_NO_EVENT : wait_on;
    return REAL(realm_region_instance_destroy)(runtime, instance, wait_on);
}

realm_status_t realm_runtime_signal_shutdown(realm_runtime_t runtime, realm_event_t wait_on, int result_code)
{
    if (FAULT_IS("shutdown_answers_for_instances")) {
        REAL(realm_region_instance_destroy)(runtime, latest_instance, REALM_NO_EVENT);
    }
    return REAL(realm_runtime_signal_shutdown)(runtime, wait_on, result_code);
}

realm_status_t realm_runtime_wait_for_shutdown(realm_runtime_t runtime)
{
    return FAULT_IS("shutdown_is_not_awaited") ? REALM_SUCCESS : REAL(realm_runtime_wait_for_shutdown)(runtime);
}

realm_status_t realm_region_instance_copy(realm_runtime_t runtime, const realm_region_instance_copy_params_t *params,
                                          const realm_profiling_request_t *requests, size_t count, realm_event_t wait_on,
                                          int priority, realm_event_t *event)
{
    realm_region_instance_copy_params_t changed;
    if (params != NULL && FAULT_HAS("changes", "copy")) {
        changed = *params;
        const bool is_wide = params->coord_type == REALM_COORD_TYPE_LONG_LONG;
        if (FAULT_IS("empty_rows_get_no_response")) {
            const long long *lower = params->lower_bound, *upper = params->upper_bound;
            count = is_wide && params->num_dims > 1 && upper[1] < lower[1] ? 0 : count;
        } else if (is_wide && *(long long *)params->upper_bound < *(long long *)params->lower_bound) {
            changed.upper_bound = FAULT_IS("empty_copy_moves_one_point") ? params->lower_bound : NULL;
        } else if (FAULT_IS("only_the_first_field_is_copied")) {
            changed.num_fields = 1;
        } else if (FAULT_IS("copy_runs_backwards")) {
            changed.srcs = params->dsts;
            changed.dsts = params->srcs;
        }
        params = &changed;
    }
    return renumber(REAL(realm_region_instance_copy)(runtime, params, requests, count, wait_on, priority, event));
}
