#include "routines.h"

#include <string.h>

#include "../shared/readable.h"

enum { TASK_OF_ROUTINES = TASK_RESPONSE + 0x20 };

static bool is_running;
static operation prototypes[INSTANCE + 1];

static void REALM_FNPTR check_response(const void *args, size_t arglen, const void *data, size_t size, realm_processor_t on)
{
    (void)data, (void)size;
    const response_bytes response = {.data = args, .data_size = arglen};
    const char *flaw = wire_flaw(&response);
    wire_cursor payload = wire_payload(&response);
    const fx_life *life;
    fx_demand(NULL, flaw == NULL, "a response has %s", flaw);
    fx_demand(NULL, payload.left == sizeof life, "a response has a payload of the wrong size");
    memcpy(&life, payload.next, sizeof life);
    profiled *self = life->state;
    remark difference = {""};
    fx_demand(life, fx_atomic_add(&self->responses, 1) == 0, "a request was answered twice");
    fx_demand(life, on == session.cpus[life->number / 2 % 2], "the response ran on another processor");
    fx_demand(life, getter_agrees_throughout(&response, &difference), "%s", difference.text);
    const bool is_instance = self->operation.kind == INSTANCE;
    fx_demand(life, wire_has(&response, is_instance ? PMID_INST_TIMELINE : PMID_OP_TIMELINE), "the response has no timeline");
    fx_demand(life,
              is_instance ? wire_word(&response, PMID_INST_MEM_USAGE, 0) == self->operation.instances[0]
                          : wire_word(&response, PMID_OP_FINISH_EVENT, 0) == self->operation.event,
              "the response is about another operation");
    fx_demand(life, self->operation.kind != TASK || wire_word(&response, PMID_OP_PROC_USAGE, 0) == self->operation.processor,
              "the response names another processor");
    trigger(self->answered);
}

static void start_runtime(void)
{
    realm_event_t registered = REALM_NO_EVENT;
    session_start();
    is_running = session.forgets_responses = true;
    REQUIRE(realm_processor_register_task_by_kind(session.runtime, LOC_PROC, REALM_REGISTER_TASK_DEFAULT, TASK_OF_ROUTINES,
                                                  check_response, NULL, 0, &registered));
    await_event(registered);
    operation_prepare(&prototypes[TASK], "task");
    operation_prepare(&prototypes[COPY], "copy");
    operation_prepare(&prototypes[INSTANCE], "instance");
}

void need_runtime(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_runtime);
}

void stop_runtime(void)
{
    if (is_running) {
        session_stop();
    } else {
        FX_NONE("obstacle");
    }
}

static void count_own_run(void *operation_run)
{
    fx_atomic_add(&((operation *)operation_run)->runs, 1);
}

/* As operation_submit, but it also looks at the arguments afterwards. */
static void submit_and_compare(const fx_life *life, realm_profiling_request_t *request)
{
    profiled *self = life->state;
    operation *own = &self->operation;
    arguments given, kept;
    if (own->kind == TASK) {
        call *work = memcpy(fx_buffer(life, sizeof *work, _Alignof(call)), &(call){count_own_run, own}, sizeof *work);
        REQUIRE(realm_processor_spawn(session.runtime, own->processor, TASK_CALL, work, sizeof *work, request, 1,
                                      self->may_start, 0, &own->event));
        fx_poison(work, sizeof *work);
        fx_buffer_free(work);
        return;
    }
    if (own->kind == COPY) {
        describe_copy(&given, own);
        memcpy(&kept, &given, sizeof kept);
        REQUIRE(realm_region_instance_copy(session.runtime, &given.copy, request, 1, self->may_start, 0, &own->event));
    } else {
        describe_instance(&given, own, 0, 0);
        memcpy(&kept, &given, sizeof kept);
        REQUIRE(realm_region_instance_create(session.runtime, &given.create, request, 1, self->may_start,
                                             &own->instances[0], &own->event));
    }
    fx_demand(life, memcmp(&given, &kept, sizeof kept) == 0, "the call changed its parameters");
}

static void submit(fx_life *life, const operation *prototype)
{
    /* Out of order and with a repeat, which tempts a library to tidy them in place. */
    static const measurement_id wanted[] = {PMID_OP_FINISH_EVENT, PMID_INST_MEM_USAGE, PMID_OP_TIMELINE, PMID_INST_TIMELINE,
                                            PMID_OP_PROC_USAGE,   PMID_OP_TIMELINE,    PMID_OP_MEM_USAGE};
    profiled *self = life->state;
    need_runtime();
    self->operation = *prototype;
    self->operation.processor = session.cpus[life->number % 2];
    self->operation.routes = "a2>b2,a0>b0";
    self->may_start = new_user_event();
    self->answered = new_user_event();
    measurement_id *ids = memcpy(fx_buffer(life, sizeof wanted, _Alignof(measurement_id)), wanted, sizeof wanted);
    void *payload = memcpy(fx_buffer(life, sizeof life, 1), &life, sizeof life);
    realm_profiling_request_t request, kept;
    memset(&request, 0, sizeof request); /* Its padding is compared too. */
    request.measurement_ids = ids;
    request.num_measurements = COUNT_OF(wanted);
    request.response_proc = session.cpus[life->number / 2 % 2];
    request.response_task_id = TASK_OF_ROUTINES;
    request.payload = payload;
    request.payload_size = sizeof life;
    memcpy(&kept, &request, sizeof kept);
    submit_and_compare(life, &request);
    fx_demand(life,
              memcmp(&request, &kept, sizeof kept) == 0 && memcmp(ids, wanted, sizeof wanted) == 0 &&
                  memcmp(payload, &life, sizeof life) == 0,
              "the call changed the request, its ids or its payload");
    fx_buffer_free(ids);
    fx_buffer_free(payload);
}

void submit_task(fx_life *life)
{
    submit(life, &prototypes[TASK]);
}

void submit_copy(fx_life *life)
{
    submit(life, &prototypes[COPY]);
}

void submit_instance(fx_life *life)
{
    submit(life, &prototypes[INSTANCE]);
}

static bool has_triggered(realm_event_t event)
{
    int triggered = 0, poisoned = 0;
    REQUIRE(realm_event_has_triggered(session.runtime, event, &triggered, &poisoned));
    return triggered != 0;
}

bool let_it_run(fx_life *life)
{
    profiled *self = life->state;
    if (life->uses == 0) {
        fx_demand(life, !has_triggered(self->operation.event), "it finished before its precondition");
        return true;
    }
    trigger(self->may_start);
    fx_demand(life, !operation_finish(&self->operation), "its event is poisoned");
    fx_demand(life, has_triggered(self->operation.event), "a wait returned before its event triggered");
    fx_demand(life, fx_atomic_get(&self->operation.runs) == (self->operation.kind == TASK), "the task did not run once");
    return false;
}

void await_its_response(fx_life *life)
{
    profiled *self = life->state;
    await_event(self->answered);
    fx_demand(life, fx_atomic_get(&self->responses) == 1, "a wait returned before its event triggered");
}

/* The requests are equal in every byte, and so are those of the next life. */
bool request_thrice(fx_life *life)
{
    measurement_id ids[] = {PMID_OP_TIMELINE, PMID_INST_TIMELINE};
    need_runtime();
    const realm_profiling_request_t one = request_for(ids, COUNT_OF(ids));
    realm_profiling_request_t requests[] = {one, one, one};
    for (size_t kind = 0; kind < COUNT_OF(prototypes); kind++) {
        operation asked = prototypes[kind];
        const size_t due = response_count() + COUNT_OF(requests);
        REQUIRE(operation_submit(&asked, requests, COUNT_OF(requests), REALM_NO_EVENT));
        operation_finish(&asked);
        fx_demand(life, await_count(&session.responses, due), "three equal requests did not get three responses");
    }
    return false;
}

/* The first request is sound, so a library may have copied it by the time that it meets the second. */
bool be_refused_a_request(fx_life *life)
{
    static char payload[4096];
    measurement_id id = PMID_OP_TIMELINE;
    need_runtime();
    realm_profiling_request_t requests[] = {request_for(&id, 1), request_for(&id, life->number % 2)};
    requests[0].payload = payload;
    requests[0].payload_size = sizeof payload;
    requests[1].response_proc = life->number % 2 ? REALM_NO_PROC : requests[1].response_proc;
    for (size_t kind = 0; kind < COUNT_OF(prototypes); kind++) {
        operation refused = prototypes[kind];
        fx_demand(life, operation_submit(&refused, requests, 2, REALM_NO_EVENT) != REALM_SUCCESS,
                  "a request with no processor or no ids was taken");
    }
    return false;
}

bool fail_and_cancel(fx_life *life)
{
    static char payload[4096];
    measurement_id ids[] = {PMID_INST_ALLOCRESULT, PMID_OP_STATUS, PMID_OP_TIMELINE};
    need_runtime();
    operation too_big = prototypes[INSTANCE], cancelled = prototypes[life->number % 2 ? COPY : TASK];
    realm_profiling_request_t request = request_for(ids, COUNT_OF(ids));
    request.response_task_id = TASK_DISCARD;
    request.payload = payload;
    request.payload_size = sizeof payload;
    too_big.shape = (shape){.dimensions = 1, .extents = {1LL << 46}};
    REQUIRE(operation_submit(&too_big, &request, 1, REALM_NO_EVENT));
    REQUIRE(operation_submit(&cancelled, &request, 1, too_big.event));
    fx_demand(life, await_event(too_big.event) && await_event(cancelled.event), "a failure did not poison its events");
    REQUIRE(realm_region_instance_destroy(session.runtime, too_big.instances[0], REALM_NO_EVENT));
    drain_cpus();
    return false;
}
