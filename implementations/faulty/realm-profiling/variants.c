/* Choices that the contract leaves open. */
#include "relay.h"

#include <time.h>

static atomic_bool uses_gpu;

static uint64_t on_another_clock(uint64_t time)
{
    const uint64_t step = (uint64_t)FAULT_NUMBER("step_ms") * 1000000;
    return spoil(step == 0 ? time : time / step * step, 8);
}

/* Rebuilds a response that has no payload, with TLB counters among its measurements. */
static void add_counters(response_bytes *response)
{
    enum { TABLE_GROWTH = 8, BODY_SIZE = 16 };
    const size_t count = wire_count(response);
    const response_bytes old = {memcpy(malloc(response->data_size), response->data, response->data_size),
                                response->data_size};
    unsigned char *bytes = (unsigned char *)response->data;
    size_t at = 8 + 8 * count + TABLE_GROWTH, slot = 0;
    store_number(bytes, 4, count + 1);
    for (size_t i = 0; i < WIRE_ID_COUNT; i++) {
        static const unsigned char counters[BODY_SIZE];
        const measurement_id id = wire_id_at(i);
        const wire_cursor body = id == PMID_PCTRS_TLB ? (wire_cursor){counters, BODY_SIZE, false} : wire_body(&old, id);
        if (!body.failed) {
            store_number(bytes + 4 + 4 * slot, 4, id);
            store_number(bytes + 8 + 4 * (count + slot++), 4, at);
            memcpy(bytes + at, body.next, body.left);
            at += body.left;
        }
    }
    store_number(bytes + 8 + 4 * (count + slot), 4, at);
    response->data_size = at;
    free((void *)old.data);
}

static int relay(response_bytes *response)
{
    static atomic_int responses;
    unsigned char *usage = body_of(response, PMID_INST_MEM_USAGE), *result = body_of(response, PMID_INST_ALLOCRESULT);
    const bool asked_for_all = wire_count(response) == 6 && wire_payload(response).left == 0;
    change_times(response, on_another_clock);
    if (FAULT_IS("instances_take_whole_pages") && usage != NULL) {
        store_number(usage + 16, 8, (load_number(usage + 16, 8) + 4095) / 4096 * 4096);
    } else if (FAULT_IS("junk_in_padding") && result != NULL) {
        memset(result + 1, 0xEE, 7);
    } else if (FAULT_IS("slow_responses") && responses++ < 3) {
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    } else if (uses_gpu) {
        memcpy(body_of(response, PMID_OP_TIMELINE_GPU), body_of(response, PMID_OP_TIMELINE) + 16, 16);
    } else if (FAULT_IS("hardware_counters") && asked_for_all && wire_has(response, PMID_OP_PROC_USAGE)) {
        add_counters(response);
    }
    return 1;
}

static _Thread_local realm_processor_query_t unrestricted;

realm_status_t realm_processor_query_create(realm_runtime_t runtime, realm_processor_query_t *query)
{
    const realm_status_t status = REAL(realm_processor_query_create)(runtime, query);
    unrestricted = status == REALM_SUCCESS ? *query : NULL;
    return status;
}

realm_status_t realm_processor_query_destroy(realm_processor_query_t query)
{
    unrestricted = NULL;
    return REAL(realm_processor_query_destroy)(query);
}

/* The CPUs stand in for the GPUs. */
realm_status_t realm_processor_query_restrict_to_kind(realm_processor_query_t query, realm_processor_kind_t kind)
{
    unrestricted = NULL;
    uses_gpu = FAULT_IS("gpu") && kind == TOC_PROC;
    return REAL(realm_processor_query_restrict_to_kind)(query, uses_gpu ? LOC_PROC : kind);
}

static size_t within_the_machine(size_t most)
{
    return FAULT_IS("one_cpu_and_one_memory") && most > 1 ? 1 : most;
}

realm_status_t realm_processor_query_iter(realm_processor_query_t query, realm_processor_query_cb_t visit, void *data,
                                          size_t most)
{
    enum { CPUS = 2 };
    const bool includes_gpus = FAULT_IS("gpu") && query == unrestricted && most > CPUS;
    const realm_status_t status = REAL(realm_processor_query_iter)(query, visit, data, within_the_machine(most));
    return status == REALM_SUCCESS && includes_gpus ? REAL(realm_processor_query_iter)(query, visit, data, most - CPUS) : status;
}

realm_status_t realm_memory_query_iter(realm_memory_query_t query, realm_memory_query_cb_t visit, void *data, size_t most)
{
    return REAL(realm_memory_query_iter)(query, visit, data, within_the_machine(most));
}

realm_status_t realm_memory_query_restrict_to_kind(realm_memory_query_t query, realm_memory_kind_t kind)
{
    const bool is_hidden = FAULT_IS("one_cpu_and_one_memory") && kind == REGDMA_MEM;
    return REAL(realm_memory_query_restrict_to_kind)(query, is_hidden ? DISK_MEM : kind);
}

static realm_status_t choose_the_other_way(const response_bytes *response, measurement_id id, void *result,
                                           size_t *count)
{
    const readable kind = kind_of(id);
    size_t length = 0;
    const realm_status_t found = real_get(response, id, NULL, &length);
    if (found == REALM_PROFILING_ERROR_INVALID_RESPONSE && response != NULL && response->data != NULL &&
        response->data_size != 0) {
        return REALM_ERROR;
    } else if (found != REALM_SUCCESS) {
        if (count != NULL && found == INVALID_MEASUREMENT && !IS_COPY_PART(kind)) {
            *count = 0;
        }
        return found;
    } else if (!IS_LIST(kind)) {
        return result == NULL && count != NULL ? INVALID_BUFFER : real_get(response, id, result, NULL);
    }
    return result != NULL && count == NULL ? REALM_ERROR_INVALID_PARAMETER : real_get(response, id, result, count);
}

realm_status_t realm_profiling_response_get_measurement(const response_bytes *response, measurement_id id,
                                                        void *result, size_t *count)
{
    return (FAULT_IS("other_getter_choices") ? choose_the_other_way : real_get)(response, id, result, count);
}
