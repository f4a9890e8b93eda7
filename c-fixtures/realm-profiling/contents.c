/* Requests every measurement of one operation, and decodes the response without the library's help. */
#include <realm/realm_c.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shared/operation.h"
#include "shared/readable.h"

static operation subject;
static const response_bytes *response;

static void observe_ids(void)
{
    FX_LIST("ids");
    FX_LIST("counters");
    for (size_t i = 0; i < wire_count(response); i++) {
        const measurement_id id = wire_id(response, i);
        if (strncmp(id_name(id), "pctrs", strlen("pctrs")) == 0) {
            FX_STRING("counters", id_name(id));
        } else if (id != PMID_OP_TIMELINE_GPU) {
            FX_STRING("ids", id_name(id));
        }
    }
    FX_STRING("format_flaw", wire_flaw(response));
}

static void observe_status(measurement_id id, realm_event_t precondition)
{
    wire_cursor body = wire_body(response, id);
    FX_BOOL("is_present", !body.failed);
    FX_INT("result", (int32_t)wire_take(&body, 4));
    FX_INT("error_code", (int32_t)wire_take(&body, 4));
    wire_cursor details = wire_take_list(&body, 1);
    FX_UINT("detail_bytes", details.left);
    FX_BOOL("details_name_the_precondition", details.left == 8 && wire_take(&details, 8) == precondition);
    fx_close_record();
}

static void observe_timelines(void)
{
    static const char *const stages[] = {"create", "ready", "start", "end", "complete"};
    FX_LIST("stages_reached");
    FX_LIST("times");
    for (size_t i = 0; i < COUNT_OF(stages) && wire_has(response, PMID_OP_TIMELINE); i++) {
        const int64_t time = (int64_t)wire_word(response, PMID_OP_TIMELINE, i);
        if (time != LLONG_MIN) {
            FX_STRING("stages_reached", stages[i]);
            FX_INT("times", time);
        }
    }
    FX_BOOL("has_gpu_body", wire_has(response, PMID_OP_TIMELINE_GPU));
    FX_LIST("gpu_times");
    for (size_t i = 0; i < 2 && wire_has(response, PMID_OP_TIMELINE_GPU); i++) {
        if ((int64_t)wire_word(response, PMID_OP_TIMELINE_GPU, i) != LLONG_MIN) {
            FX_INT("gpu_times", wire_word(response, PMID_OP_TIMELINE_GPU, i));
        }
    }
}

static char instance_letter(uint64_t handle)
{
    for (size_t i = 0; i < INSTANCE_COUNT; i++) {
        if (subject.instances[i] == handle) {
            return (char)('a' + i);
        }
    }
    return '?';
}

static char field_digit(char instance, uint64_t id)
{
    const uint64_t field = id - (uint64_t)field_id((size_t)(instance - 'a'), 0);
    return field < FIELD_COUNT ? (char)('0' + field) : '?';
}

static int compare_text(const void *left, const void *right)
{
    return strcmp(left, right);
}

typedef char route[sizeof "a0>b0"];
typedef char route_list[MOST_ROUTES * sizeof(route) + 1];

/* In the notation of `routes`, sorted, because the order of fields is the runtime's choice. */
static void describe_entry(wire_copy_entry entry, route_list text)
{
    wire_cursor *parts = entry.parts;
    const size_t fields = parts[SOURCE_FIELDS].left / 4;
    if (parts[SOURCE_INSTANCES].left != 8 || parts[DESTINATION_INSTANCES].left != 8 || fields > MOST_ROUTES ||
        parts[DESTINATION_FIELDS].left != 4 * fields) {
        strcpy(text, "lists of the wrong lengths");
        return;
    }
    const char from = instance_letter(wire_take(&parts[SOURCE_INSTANCES], 8));
    const char to = instance_letter(wire_take(&parts[DESTINATION_INSTANCES], 8));
    route routes[MOST_ROUTES];
    for (size_t i = 0; i < fields; i++) {
        snprintf(routes[i], sizeof(route), "%c%c>%c%c", from, field_digit(from, wire_take(&parts[SOURCE_FIELDS], 4)),
                 to, field_digit(to, wire_take(&parts[DESTINATION_FIELDS], 4)));
    }
    qsort(routes, fields, sizeof(route), compare_text);
    text[0] = '\0';
    for (size_t i = 0; i < fields; i++) {
        strcat(strcat(text, i == 0 ? "" : ","), routes[i]);
    }
}

static void observe_copy(void)
{
    const size_t last = strlen(subject.routes) - strlen("a0>b0");
    FX_BOOL("names_source_memory",
            wire_word(response, PMID_OP_MEM_USAGE, 0) == subject.memories[subject.routes[last] - 'a']);
    FX_BOOL("names_target_memory",
            wire_word(response, PMID_OP_MEM_USAGE, 1) == subject.memories[subject.routes[last + strlen("a0>")] - 'a']);
    FX_UINT("copied_bytes", wire_word(response, PMID_OP_MEM_USAGE, 2));

    wire_cursor body = wire_body(response, PMID_OP_COPY_INFO);
    const uint64_t sent = wire_take(&body, 8);
    const size_t count = sent < MOST_ROUTES ? (size_t)sent : MOST_ROUTES;
    route_list entries[MOST_ROUTES];
    bool is_indirect = false;
    FX_LIST("request_types");
    FX_LIST("hops");
    for (size_t i = 0; i < count; i++) {
        const wire_copy_entry entry = wire_take_copy_entry(&body);
        describe_entry(entry, entries[i]);
        is_indirect |= entry.summary[0] || entry.summary[1] || entry.summary[2] || entry.summary[3];
        FX_INT("request_types", entry.summary[4]);
        FX_INT("hops", entry.summary[5]);
    }
    FX_BOOL("is_indirect", is_indirect);
    qsort(entries, count, sizeof *entries, compare_text);
    FX_LIST("entries");
    for (size_t i = 0; i < count; i++) {
        FX_STRING("entries", entries[i]);
    }
}

static void observe_instance(void)
{
    wire_cursor allocation = wire_body(response, PMID_INST_ALLOCRESULT);
    FX_INT("allocation_result", allocation.failed ? -1 : (int)wire_take(&allocation, 1));
    FX_BOOL("timeline_names_instance", wire_word(response, PMID_INST_TIMELINE, 0) == subject.instances[0]);
    FX_BOOL("usage_names_instance", wire_word(response, PMID_INST_MEM_USAGE, 0) == subject.instances[0]);
    FX_BOOL("usage_names_memory", wire_word(response, PMID_INST_MEM_USAGE, 1) == subject.memories[0]);
    FX_LIST("times");
    for (size_t stage = 1; stage <= 3; stage++) {
        FX_UINT("times", wire_word(response, PMID_INST_TIMELINE, stage));
    }
    FX_UINT("instance_bytes", wire_word(response, PMID_INST_MEM_USAGE, 2));
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    session_start();
    operation_prepare(&subject, fx_param_text("operation"));
    if (fx_param_or("has_gpu_timeline", 0) && (subject.processor = session_use_kind(TOC_PROC)) == REALM_NO_PROC) {
        give_up("has_gpu_timeline is declared, but the machine has no GPU");
    }
    const realm_event_t precondition = operation_doom(&subject);
    measurement_id ids[WIRE_ID_COUNT];
    realm_profiling_request_t request = request_for(ids, parse_ids("all", ids, WIRE_ID_COUNT));
    REQUIRE(operation_submit(&subject, &request, 1, precondition));
    FX_BOOL("is_poisoned", operation_finish(&subject));
    await_count(&session.responses, 1);
    response = &delivery_at(0)->bytes;
    if (fx_param_or("through_getter", 0)) {
        remark difference;
        FX_STRING("difference", getter_agrees_throughout(response, &difference) ? NULL : difference.text);
    }
    session_stop();

    const bool is_instance = subject.kind == INSTANCE;
    FX_UINT("responses", response_count());
    FX_UINT("runs", fx_atomic_get(&subject.runs));
    observe_ids();
    FX_RECORD("status");
    observe_status(is_instance ? PMID_INST_STATUS : PMID_OP_STATUS, precondition);
    FX_RECORD("abnormal_status");
    observe_status(is_instance ? PMID_INST_STATUS_ABNORMAL : PMID_OP_STATUS_ABNORMAL, precondition);
    if (is_instance) {
        observe_instance();
        return fx_end();
    }
    observe_timelines();
    FX_UINT("waits", wire_word(response, PMID_OP_EVENT_WAITS, 0));
    FX_BOOL("names_processor", wire_word(response, PMID_OP_PROC_USAGE, 0) == subject.processor);
    FX_BOOL("names_finish_event", wire_word(response, PMID_OP_FINISH_EVENT, 0) == subject.event);
    if (subject.kind == COPY) {
        observe_copy();
    }
    return fx_end();
}
