/* Requests on one operation: which responses come, where, when and with what payload. */
#include <realm/realm_c.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "guarded_heap.h"
#include "shared/operation.h"

enum { MOST_IDS = 64, MOST_REQUESTS = 1200, TAG_SIZE = 4 };

static operation subject;
static realm_profiling_request_t *requests;
static size_t request_count, pattern_length;

FX_HOT static unsigned char payload_byte(size_t request, size_t position)
{
    return (unsigned char)(position < TAG_SIZE ? request >> (8 * position) : (position * 7 + request) % 251);
}

/* Odd requests get the other response task, the other CPU where that is free, and payloads one byte
 * longer. With `growing_payloads`, each is one byte longer than the one before. */
static size_t payload_size(size_t request)
{
    return (size_t)fx_param_or("payload_size", TAG_SIZE) + (fx_param_or("growing_payloads", 0) ? request : request % 2);
}

static realm_processor_t processor_of(size_t request)
{
    return session.cpus[fx_param_is("scenario", "deliver") ? 1 - request % 2 : 1];
}

static realm_task_func_id_t task_of(size_t request)
{
    return request % 2 == 0 ? TASK_RESPONSE : TASK_OTHER_RESPONSE;
}

static realm_profiling_request_t make_request(size_t index, const char *wanted)
{
    measurement_id ids[MOST_IDS];
    const size_t parsed = parse_ids(wanted, ids, MOST_IDS), unknown = (size_t)fx_param_or("unknown_ids_first", 0);
    const size_t repeats = unknown + (size_t)fx_param_or("repeat_first_id", 0);
    measurement_id *guarded_ids = fx_guarded((repeats + parsed) * sizeof *ids);
    for (size_t i = 0; i < repeats + parsed; i++) {
        guarded_ids[i] = i < unknown ? (measurement_id)(PMID_REALM_LAST + 1 + i) : ids[i < repeats ? 0 : i - repeats];
    }
    unsigned char *payload = fx_guarded(payload_size(index));
    for (size_t i = 0, size = payload_size(index); i < size; i++) {
        payload[i] = payload_byte(index, i);
    }
    fx_guarded_freeze(payload, payload_size(index));

    realm_profiling_request_t request = request_for(guarded_ids, repeats + parsed);
    request.response_proc = processor_of(index);
    request.response_task_id = fx_param_or("suppress", -1) == (int64_t)index ? 0 : task_of(index);
    request.report_if_empty = fx_param_or("report_only", (int64_t)index) == (int64_t)index
                                  ? (int)fx_param_or("report_if_empty", 0) : 0;
    request.payload = fx_param_or("null_payload", 0) ? NULL : payload;
    request.payload_size = payload_size(index);
    return request;
}

static void make_requests(void)
{
    const char *pattern = fx_param_text("requests"), *next = pattern;
    pattern_length = 1;
    for (const char *comma = pattern; (comma = strchr(comma, ',')) != NULL; comma++) {
        pattern_length++;
    }
    request_count = pattern_length * (size_t)fx_param_or("repeat", 1);
    if (request_count > MOST_REQUESTS) {
        fx_broken("too many requests", pattern);
    }
    requests = fx_guarded(request_count * sizeof *requests);
    for (size_t i = 0; i < request_count; i++) {
        requests[i] = make_request(i, next);
        next = strchr(next, ',') == NULL ? pattern : strchr(next, ',') + 1;
    }
}

/* The library must have its own copies by now. */
static void revoke_requests(void)
{
    for (size_t i = 0; i < request_count; i++) {
        fx_guarded_revoke(requests[i].measurement_ids, requests[i].num_measurements * sizeof(measurement_id));
        if (requests[i].payload != NULL) {
            fx_guarded_revoke((void *)requests[i].payload, requests[i].payload_size);
        }
    }
    fx_guarded_revoke(requests, request_count * sizeof *requests);
}

/* The request that a response answers, or SIZE_MAX if its payload is not one that was sent. */
FX_HOT static size_t request_of(const delivery *arrived)
{
    const wire_cursor payload = wire_payload(&arrived->bytes);
    if (fx_param_or("null_payload", 0)) {
        return !payload.failed && payload.left == 0 ? 0 : SIZE_MAX;
    }
    const size_t request = payload.left < 2 ? 0 : payload.next[0] | (size_t)payload.next[1] << 8;
    bool is_intact = !payload.failed && request < request_count && payload.left == payload_size(request);
    for (size_t i = 0; is_intact && i < payload.left; i++) {
        is_intact = payload.next[i] == payload_byte(request, i);
    }
    return is_intact ? request : SIZE_MAX;
}

typedef char answer[512];

static void describe(const response_bytes *response, answer text)
{
    strcpy(text, wire_count(response) == 0 ? "empty" : "");
    for (size_t i = 0; i < wire_count(response); i++) {
        const size_t used = strlen(text);
        snprintf(text + used, sizeof(answer) - used, "%s%s", i == 0 ? "" : "+", id_name(wire_id(response, i)));
    }
}

/* How many measurements differ from the same one in an earlier response. Padded bodies are left out. */
static size_t count_disagreements(void)
{
    const measurement_id ids[] = {PMID_OP_TIMELINE,   PMID_OP_PROC_USAGE,  PMID_OP_MEM_USAGE,
                                  PMID_INST_TIMELINE, PMID_INST_MEM_USAGE, PMID_OP_FINISH_EVENT};
    size_t disagreements = 0;
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        wire_cursor first = {.failed = true};
        for (size_t j = 0; j < response_count(); j++) {
            const wire_cursor body = wire_body(&delivery_at(j)->bytes, ids[i]);
            first = first.failed ? body : first;
            disagreements += !body.failed && (body.left != first.left || memcmp(body.next, first.next, body.left) != 0);
        }
    }
    return disagreements;
}

static void observe_deliveries(void)
{
    static answer answers[MOST_REQUESTS];
    size_t wrong_payloads = 0, misrouted = 0, unlike_repeats = 0;
    const char *flaw = NULL;
    for (size_t i = 0; i < response_count(); i++) {
        const delivery *arrived = delivery_at(i);
        const size_t request = request_of(arrived);
        flaw = flaw == NULL ? wire_flaw(&arrived->bytes) : flaw;
        if (request == SIZE_MAX) {
            wrong_payloads++;
            continue;
        }
        misrouted += arrived->processor != processor_of(request) || arrived->task != task_of(request);
        describe(&arrived->bytes, answers[request]);
    }
    FX_LIST("answers");
    for (size_t i = 0; i < request_count; i++) {
        unlike_repeats += strcmp(answers[i], answers[i % pattern_length]) != 0;
        if (i < pattern_length) {
            FX_STRING("answers", answers[i][0] == '\0' ? "none" : answers[i]);
        }
    }
    FX_UINT("responses", response_count());
    FX_UINT("wrong_payloads", wrong_payloads);
    FX_UINT("misrouted", misrouted);
    FX_UINT("unlike_repeats", unlike_repeats);
    FX_UINT("disagreements", count_disagreements());
    FX_STRING("format_flaw", flaw);
}

static void deliver(void)
{
    const realm_event_t doom = operation_doom(&subject);
    const realm_user_event_t gate = new_user_event();
    REQUIRE(operation_submit(&subject, requests, fx_param_or("count_of_zero", 0) ? 0 : request_count, gate));
    revoke_requests();
    REQUIRE(realm_user_event_trigger(session.runtime, gate, doom, 0));
    if (fx_param_or("keep_alive", 0)) {
        await_event(subject.event);
    } else if (operation_finish(&subject) && fx_param_or("destroy_anyway", 0)) {
        REQUIRE(realm_region_instance_destroy(session.runtime, subject.instances[0], REALM_NO_EVENT));
    }
}

/* Holds the task in its body, or the instance alive, and sees which requests are answered by then. */
static void deliver_early(void)
{
    static blocker body = BLOCKER_INIT;
    subject.work = (call){blocker_body, &body};
    const bool can_respond = subject.kind == INSTANCE || session.cpus[0] != session.cpus[1];
    REQUIRE(operation_submit(&subject, requests, request_count, REALM_NO_EVENT));
    FX_BOOL("can_respond_early", can_respond);
    await_count(&session.responses, can_respond);
    if (subject.kind == INSTANCE) {
        await_event(subject.event);
        drain_cpus();
    }
    FX_LIST("early");
    for (size_t i = 0, arrived = response_count(); i < arrived; i++) {
        FX_INT("early", request_of(delivery_at(i)));
    }
    fx_gate_open(&body.release);
    operation_finish(&subject);
}

/* Lets the responses queue up behind a busy processor. */
static void deliver_by_priority(void)
{
    static blocker busy = BLOCKER_INIT;
    static const int priorities[] = {3, -70000, 65536, 0, 256, -1};
    for (size_t i = 0; i < request_count; i++) {
        requests[i].priority = fx_param_or("one_priority", 0) ? 0 : priorities[i % COUNT_OF(priorities)];
    }
    if (session.cpus[0] != session.cpus[1]) {
        occupy(session.cpus[1], &busy);
    }
    REQUIRE(operation_submit(&subject, requests, request_count, REALM_NO_EVENT));
    operation_finish(&subject);
    fx_gate_open(&busy.release);
    drain_cpus();
    FX_UINT("responses_after_draining", response_count());
    await_count(&session.responses, request_count);
    FX_LIST("order");
    FX_LIST("priorities");
    for (size_t i = 0; i < request_count; i++) {
        FX_INT("order", request_of(delivery_at(i)));
        FX_INT("priorities", priorities[request_of(delivery_at(i)) % COUNT_OF(priorities)]);
    }
}

static bool has_flaw(const char *flaw)
{
    return strstr(fx_param_text("flaws"), flaw) != NULL;
}

static void refuse(void)
{
    realm_profiling_request_t *spoilt = &requests[fx_param_or("position", 0)];
    spoilt->response_proc = has_flaw("no_processor") ? REALM_NO_PROC : spoilt->response_proc;
    spoilt->measurement_ids = has_flaw("null_ids") ? NULL : spoilt->measurement_ids;
    spoilt->num_measurements = has_flaw("no_ids") ? 0 : spoilt->num_measurements;
    const realm_event_t wait_on = has_flaw("bad_event") ? session.cpus[0] : REALM_NO_EVENT;
    const realm_status_t status = operation_submit(&subject, has_flaw("null_array") ? NULL : requests, request_count, wait_on);
    FX_STRING("status", status_name(status));
    if (status == REALM_SUCCESS) {
        operation_finish(&subject);
    }
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    session_start();
    operation_prepare(&subject, fx_param_text("operation"));
    make_requests();
    if (fx_param_or("guard_heap", 0)) {
        fx_guard_heap();
    }
    if (fx_param_is("scenario", "deliver")) {
        deliver();
    } else if (fx_param_is("scenario", "early")) {
        deliver_early();
    } else if (fx_param_is("scenario", "priority")) {
        deliver_by_priority();
    } else if (fx_param_is("scenario", "refuse")) {
        refuse();
    } else {
        fx_broken("unknown scenario", fx_param_text("scenario"));
    }
    await_count(&session.responses, (size_t)fx_param("due"));
    session_stop();
    FX_UINT("runs", fx_atomic_get(&subject.runs));
    observe_deliveries();
    return fx_end();
}
