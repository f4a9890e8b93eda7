/* The getter breaks one of its rules, for every measurement or for the one that `measurement` names. */
#include "wrapper.h"

typedef struct {
    const response_bytes *response;
    measurement_id id;
    char *result;
    size_t *count;
    readable kind;
    size_t element_size, room;
    bool is_probe, is_list;
} query;

static realm_status_t ask(const query *call)
{
    return real_get(call->response, call->id, call->result, call->count);
}

static size_t length_of(const query *call)
{
    size_t length = 0;
    real_get(call->response, call->id, NULL, &length);
    return length;
}

static void spoil_id(query *call)
{
    const size_t entry = IS_COPY_PART(call->kind) ? call->id - readable_id(call->kind, 0) : 0;
    if (FAULT_IS("entry_in_8_bits")) {
        call->id = readable_id(call->kind, entry % 256);
    } else if (FAULT_IS("first_entry_always") && length_of(call) > 0) {
        call->id = readable_id(call->kind, 0);
    } else if (FAULT_IS("entry_clamped") && entry > 0 && entry == sent_in(call->response, COPY_INFO, 0).length) {
        call->id--;
    } else if (FAULT_IS("last_sub_id_refused") && entry == addressable_entries() - 1) {
        call->id = PMID_REALM_LAST;
    } else if (FAULT_IS("reads_the_source")) {
        call->id = readable_id(call->kind - 1, entry);
    }
}

static void spoil_room(query *call)
{
    if (FAULT_IS("room_ignored")) {
        *call->count = SIZE_MAX;
    } else if (FAULT_IS("room_for_one_more")) {
        ++*call->count;
    } else if (FAULT_IS("room_must_exceed") && call->room > 0) {
        --*call->count;
    } else if (FAULT_IS("room_in_32_bits")) {
        *call->count = (uint32_t)call->room;
    } else if (FAULT_IS("no_room_means_length") && call->room == 0) {
        call->result = NULL;
    }
}

static realm_status_t after_list(const query *call, realm_status_t status)
{
    const bool is_short = status == INVALID_BUFFER && call->room < *call->count;
    const bool has_written = status == REALM_SUCCESS && call->result != NULL;
    const bool has_counted = status == REALM_SUCCESS && call->result == NULL;
    if ((FAULT_IS("short_keeps_count") && is_short) || (FAULT_IS("success_keeps_count") && has_written) ||
        (FAULT_IS("empty_keeps_count") && has_counted && *call->count == 0)) {
        *call->count = call->room;
    } else if (FAULT_IS("length_in_16_bits") && has_counted) {
        *call->count = (uint16_t)*call->count;
    } else if (FAULT_IS("length_is_added") && has_counted) {
        *call->count += call->room;
    } else if (FAULT_IS("needed_in_bytes") && is_short) {
        *call->count *= call->element_size;
    } else if (FAULT_IS("short_clears_buffer") && is_short) {
        memset(call->result, 0, call->room * call->element_size);
    } else if (FAULT_IS("terminates_the_list") && has_written && call->room > *call->count) {
        call->result[*call->count * call->element_size] = 0;
    } else if (FAULT_IS("missing_entry_clears_count") && status == INVALID_MEASUREMENT) {
        *call->count = 0;
    } else if (FAULT_IS("empty_is_absent") && has_written && *call->count == 0) {
        return INVALID_MEASUREMENT;
    } else if (FAULT_IS("short_is_invalid_measurement") && is_short) {
        return INVALID_MEASUREMENT;
    }
    return status;
}

static realm_status_t through_static_buffer(const query *call)
{
    static char shared[1 << 16];
    const realm_status_t status = real_get(call->response, call->id, shared, call->count);
    if (status == REALM_SUCCESS) {
        memcpy(call->result, shared, (call->is_list ? *call->count : 1) * call->element_size);
    }
    return status;
}

/* Takes a response at the same address, and of the same size, for the same response. */
static realm_status_t through_cache(const query *call)
{
    static _Thread_local response_bytes key, copy;
    if (key.data != call->response->data || key.data_size != call->response->data_size) {
        key = *call->response;
        copy.data = memcpy(realloc((void *)copy.data, key.data_size), key.data, key.data_size);
        copy.data_size = key.data_size;
    }
    return real_get(&copy, call->id, call->result, call->count);
}

static realm_status_t answer(query *call)
{
    size_t endless = SIZE_MAX;
    const bool fills = call->result != NULL;
    if (FAULT_IS("static_buffer") && fills) {
        return through_static_buffer(call);
    } else if (FAULT_IS("cached_by_address")) {
        return through_cache(call);
    } else if (FAULT_IS("scalar_needs_room") && fills && call->count != NULL && call->room == 0) {
        return INVALID_BUFFER;
    } else if (FAULT_IS("count_is_required") && fills && call->count == NULL) {
        *(volatile size_t *)call->count = 1;
    } else if (FAULT_IS("no_count_means_endless_room") && fills && call->count == NULL) {
        call->count = &endless;
    } else if (call->is_probe && (FAULT_IS("probe_is_refused") || FAULT_IS("probe_always_succeeds"))) {
        return FAULT_IS("probe_is_refused") ? INVALID_BUFFER : REALM_SUCCESS;
    } else if (FAULT_IS("probe_misses_empty_list") && call->is_probe && length_of(call) == 0) {
        return INVALID_MEASUREMENT;
    }
    spoil_id(call);
    if (call->is_list && fills && call->count != NULL) {
        spoil_room(call);
    }
    const realm_status_t status = ask(call);
    if (fills && status == REALM_SUCCESS && (FAULT_IS("one_byte_too_far") || FAULT_IS("one_byte_before"))) {
        const size_t size = (call->is_list ? *call->count : 1) * call->element_size;
        call->result[FAULT_IS("one_byte_before") ? -1 : (ptrdiff_t)size] = 0;
    } else if (FAULT_IS("absent_reads_as_zero") && status == INVALID_MEASUREMENT && fills) {
        memset(call->result, 0, call->element_size);
        return REALM_SUCCESS;
    } else if (FAULT_IS("scratch_is_one_byte_short") && status == REALM_SUCCESS && fills) {
        volatile char *scratch = malloc(call->element_size - 1);
        scratch[call->element_size - 1] = 0;
        free((void *)scratch);
    } else if (FAULT_IS("leaks") && FAULT_HAS("on", status_name(status))) {
        leak(1);
    }
    return call->is_list && call->count != NULL ? after_list(call, status) : status;
}

realm_status_t realm_profiling_response_get_measurement(const response_bytes *response, measurement_id id,
                                                        void *result, size_t *count)
{
    const readable kind = kind_of(id);
    const char *only = FAULT_TEXT("measurement");
    if (kind == READABLE_COUNT || (*only != '\0' && strcmp(only, descriptions[kind].name) != 0)) {
        return real_get(response, id, result, count);
    }
    query call = {response, id, result, count, kind, descriptions[kind].element_size, count == NULL ? 0 : *count,
                  .is_probe = result == NULL && count == NULL, .is_list = IS_LIST(kind)};
    return answer(&call);
}
