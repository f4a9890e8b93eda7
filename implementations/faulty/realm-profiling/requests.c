/* Requests are mishandled on submission, by every call or by the one that `call` names. */
#include "wrapper.h"

typedef realm_profiling_request_t request;

enum { MOST_REQUESTS = 1200, MOST_IDS = 64 };

typedef struct {
    request list[MOST_REQUESTS];
    size_t count;
    measurement_id ids[MOST_IDS];
    realm_status_t refusal;
} submission;

static bool is_bad(const request *one)
{
    return one->response_proc == REALM_NO_PROC || one->num_measurements == 0;
}

static void spoil_ids(request *one, measurement_id *room)
{
    size_t kept = 0;
    for (size_t i = 0; i < one->num_measurements && kept < MOST_IDS - 1; i++) {
        const measurement_id id = one->measurement_ids[i];
        if (FAULT_IS("ids_must_ascend") && i > 0 && id < room[kept - 1]) {
            continue;
        }
        room[kept++] = FAULT_IS("ids_in_a_bit_mask") ? id % 64 : id;
    }
    if (FAULT_IS("asks_for_more")) {
        kept += parse_ids(FAULT_TEXT("id"), &room[kept], 1);
    }
    one->measurement_ids = room;
    one->num_measurements = kept;
}

static void spoil_request(request *one, const request *first)
{
    if (FAULT_IS("report_if_empty_is")) {
        one->report_if_empty = (int)FAULT_NUMBER("value");
    } else if (FAULT_IS("report_if_empty_in_8_bits")) {
        one->report_if_empty = (char)one->report_if_empty;
    } else if (FAULT_IS("report_if_empty_of_the_first")) {
        one->report_if_empty = first->report_if_empty;
    } else if (FAULT_IS("processor_of_the_first")) {
        one->response_proc = first->response_proc;
    } else if (FAULT_IS("payload_of_the_first")) {
        one->payload = first->payload;
        one->payload_size = first->payload_size;
    } else if (FAULT_IS("task_id_in_16_bits")) {
        one->response_task_id = (uint16_t)one->response_task_id;
    } else if (FAULT_IS("task_zero_means_the_first") && one->response_task_id == 0) {
        one->response_task_id = first->response_task_id;
    } else if (FAULT_IS("priority_is_ignored") || FAULT_IS("priority_in_16_bits")) {
        one->priority = FAULT_IS("priority_is_ignored") ? 0 : (int16_t)one->priority;
    } else if (FAULT_IS("id_count_in_16_bits")) {
        one->num_measurements = (uint16_t)one->num_measurements;
    } else if (FAULT_IS("last_id_is_dropped") && one->num_measurements > 1) {
        one->num_measurements--;
    } else if (FAULT_IS("payload_is_a_string") && one->payload != NULL) {
        one->payload_size = strnlen(one->payload, one->payload_size);
    } else if (FAULT_IS("null_payload_is_read") && one->payload_size > 0) {
        (void)*(const volatile char *)one->payload;
    } else if (FAULT_IS("one_id_too_many_is_read")) {
        (void)((const volatile measurement_id *)one->measurement_ids)[one->num_measurements];
    } else if (FAULT_IS("payload_is_read_after_its_release")) {
        char *volatile copy = malloc(one->payload_size);
        free(copy);
        (void)*(volatile char *)copy;
    } else if (FAULT_IS("request_is_leaked")) {
        leak(1);
    }
}

static bool skips_check(const request *one, size_t index)
{
    return FAULT_IS("bad_request_is_dropped") || (FAULT_IS("only_the_first_is_checked") && index > 0) ||
           (FAULT_IS("task_zero_is_not_checked") && one->response_task_id == 0) ||
           (FAULT_IS("only_null_ids_are_refused") && one->num_measurements == 0 && one->measurement_ids != NULL);
}

static const void *volatile borrowed_payload;

static submission *prepare(const char *call, const request *given, size_t count)
{
    static _Thread_local submission out;
    const bool applies = FAULT_HAS("call", "") || FAULT_HAS("call", call);
    count = applies && FAULT_IS("request_count_in_8_bits") ? (uint8_t)count : count;
    count = applies && FAULT_IS("count_of_zero_means_one") && given != NULL && count == 0 ? 1 : count;
    out.count = 0;
    out.refusal = REALM_SUCCESS;
    for (size_t i = 0; i < count; i++) {
        request *one = &out.list[out.count++];
        *one = given[i];
        if (applies && is_bad(one)) {
            out.count -= skips_check(one, i);
            out.refusal = FAULT_IS("refusal_is_invalid_parameter") ? REALM_ERROR_INVALID_PARAMETER : REALM_SUCCESS;
        } else if (applies) {
            spoil_request(one, given);
        }
    }
    if (applies && count > 0 && FAULT_HAS("rewrites", "ids")) {
        spoil_ids(&out.list[0], out.ids);
    }
    if (applies && count > 0 && FAULT_IS("payload_is_borrowed") && given->payload_size > 0) {
        borrowed_payload = given->payload;
    }
    return &out;
}

realm_status_t realm_user_event_trigger(realm_runtime_t runtime, realm_user_event_t event, realm_event_t wait_on,
                                        int ignore_faults)
{
    if (borrowed_payload != NULL) {
        (void)*(const volatile char *)borrowed_payload;
    }
    return REAL(realm_user_event_trigger)(runtime, event, wait_on, ignore_faults);
}

realm_status_t realm_processor_spawn(realm_runtime_t runtime, realm_processor_t processor, realm_task_func_id_t task,
                                     const void *args, size_t arglen, const request *requests, size_t count,
                                     realm_event_t wait_on, int priority, realm_event_t *event)
{
    submission *made = prepare("spawn", requests, count);
    const realm_status_t status = REAL(realm_processor_spawn)(runtime, processor, task, args, arglen, made->list,
                                                              made->count, wait_on, priority, event);
    if (status != REALM_SUCCESS && FAULT_IS("refused_task_runs")) {
        REAL(realm_processor_spawn)(runtime, processor, task, args, arglen, NULL, 0, wait_on, priority, event);
    }
    return made->refusal == REALM_SUCCESS ? status : made->refusal;
}

realm_status_t realm_region_instance_create(realm_runtime_t runtime,
                                            const realm_region_instance_create_params_t *params, const request *requests,
                                            size_t count, realm_event_t wait_on, realm_region_instance_t *instance,
                                            realm_event_t *event)
{
    submission *made = prepare("create", requests, count);
    return REAL(realm_region_instance_create)(runtime, params, made->list, made->count, wait_on, instance, event);
}

realm_status_t realm_region_instance_copy(realm_runtime_t runtime, const realm_region_instance_copy_params_t *params,
                                          const request *requests, size_t count, realm_event_t wait_on, int priority,
                                          realm_event_t *event)
{
    submission *made = prepare("copy", requests, count);
    return REAL(realm_region_instance_copy)(runtime, params, made->list, made->count, wait_on, priority, event);
}
