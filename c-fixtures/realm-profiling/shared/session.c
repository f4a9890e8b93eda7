#include "session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DELIVERIES = 16384, LOWEST_PRIORITY = -1000000, LEAST_MEMORY = 8 << 20 };

struct session session;
static delivery deliveries[MOST_DELIVERIES];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void give_up(const char *reason)
{
    pthread_mutex_lock(&lock);
    FX_STRING("obstacle", reason);
    _Exit(fx_end());
}

void require_success(realm_status_t status, const char *expression)
{
    if (status != REALM_SUCCESS) {
        char reason[160];
        snprintf(reason, sizeof reason, "%.*s gave %s", (int)strcspn(expression, "("), expression, status_name(status));
        give_up(reason);
    }
}

size_t response_count(void)
{
    return fx_atomic_get(&session.responses);
}

static void REALM_FNPTR call_task(const void *args, size_t arglen, const void *data, size_t size, realm_processor_t on)
{
    (void)data, (void)size, (void)on;
    call what = {0};
    if (arglen == sizeof what) {
        memcpy(&what, args, sizeof what);
    }
    if (what.body != NULL) {
        what.body(what.argument);
    }
}

/* Its user data is the id that it was registered under. */
static void REALM_FNPTR response_task(const void *args, size_t arglen, const void *data, size_t size,
                                      realm_processor_t on)
{
    delivery arrived = {.processor = on, .arrived_ns = fx_wall_ns()};
    if (size != sizeof arrived.task) {
        give_up("a task did not get the user data that it was registered with");
    }
    memcpy(&arrived.task, data, size);
    if (arrived.task == TASK_DISCARD) {
        return;
    }
    pthread_mutex_lock(&lock);
    if (!session.forgets_responses && response_count() < MOST_DELIVERIES) {
        arrived.bytes.data = arglen == 0 ? NULL : memcpy(malloc(arglen), args, arglen);
        arrived.bytes.data_size = arglen;
        deliveries[response_count()] = arrived;
    }
    fx_atomic_add(&session.responses, 1);
    pthread_mutex_unlock(&lock);
}

static void register_task(realm_processor_kind_t kind, realm_task_func_id_t id, realm_task_pointer_t body)
{
    realm_event_t registered = REALM_NO_EVENT;
    REQUIRE(realm_processor_register_task_by_kind(session.runtime, kind, REALM_REGISTER_TASK_DEFAULT, id, body, &id,
                                                  sizeof id, &registered));
    await_event(registered);
}

/* Keeps the first two handles. */
static realm_status_t REALM_FNPTR keep_two(realm_id_t handle, void *pair)
{
    realm_id_t *kept = pair;
    kept[1] = kept[0] == kept[1] ? handle : kept[1];
    kept[0] = kept[0] == 0 ? handle : kept[0];
    return REALM_SUCCESS;
}

static void find_processors(realm_processor_kind_t kind, realm_processor_t pair[2])
{
    realm_processor_query_t query;
    REQUIRE(realm_processor_query_create(session.runtime, &query));
    REQUIRE(realm_processor_query_restrict_to_kind(query, kind));
    REQUIRE(realm_processor_query_iter(query, keep_two, pair, SIZE_MAX));
    REQUIRE(realm_processor_query_destroy(query));
}

realm_processor_t session_use_kind(realm_processor_kind_t kind)
{
    realm_processor_t pair[2] = {0};
    find_processors(kind, pair);
    register_task(kind, TASK_CALL, call_task);
    return pair[0];
}

void session_find_memories(void)
{
    const realm_memory_kind_t kinds[] = {SYSTEM_MEM, REGDMA_MEM};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        realm_memory_query_t query;
        REQUIRE(realm_memory_query_create(session.runtime, &query));
        REQUIRE(realm_memory_query_restrict_to_kind(query, kinds[i]));
        REQUIRE(realm_memory_query_restrict_by_capacity(query, LEAST_MEMORY));
        REQUIRE(realm_memory_query_iter(query, keep_two, session.memories, SIZE_MAX));
        REQUIRE(realm_memory_query_destroy(query));
    }
    if (session.memories[0] == REALM_NO_MEM) {
        give_up("the machine has no system memory of 8 MiB or more");
    }
}

void session_start(void)
{
    static char program[] = "fixture";
    static char *arguments[] = {program, NULL};
    static char **argv = arguments;
    static int argc = 1;
    REQUIRE(realm_runtime_create(&session.runtime));
    REQUIRE(realm_runtime_init(session.runtime, &argc, &argv));
    register_task(LOC_PROC, TASK_CALL, call_task);
    register_task(LOC_PROC, TASK_DISCARD, response_task);
    register_task(LOC_PROC, TASK_RESPONSE, response_task);
    register_task(LOC_PROC, TASK_OTHER_RESPONSE, response_task);
    find_processors(LOC_PROC, session.cpus);
    if (session.cpus[0] == REALM_NO_PROC) {
        give_up("the machine has no CPU");
    }
}

void drain_cpus(void)
{
    for (size_t i = 0; i < COUNT_OF(session.cpus); i++) {
        realm_event_t drained;
        REQUIRE(realm_processor_spawn(session.runtime, session.cpus[i], TASK_CALL, NULL, 0, NULL, 0, REALM_NO_EVENT,
                                      LOWEST_PRIORITY, &drained));
        await_event(drained);
    }
}

void session_stop(void)
{
    drain_cpus();
    REQUIRE(realm_runtime_signal_shutdown(session.runtime, REALM_NO_EVENT, 0));
    REQUIRE(realm_runtime_wait_for_shutdown(session.runtime));
    REQUIRE(realm_runtime_destroy(session.runtime));
    FX_NONE("obstacle");
}

bool await_count(fx_atomic *counter, size_t count)
{
    /* Counts naps rather than reading a clock, so that a stalled machine uses up no patience. */
    const int64_t patience_ms = fx_param("patience_ms");
    size_t seen = 0;
    for (int64_t naps = 0; fx_atomic_get(counter) < count && naps < patience_ms; naps++) {
        naps = fx_atomic_get(counter) == seen ? naps : 0;
        seen = fx_atomic_get(counter);
        fx_sleep_ms(1);
    }
    return fx_atomic_get(counter) >= count;
}

bool await_event(realm_event_t event)
{
    int poisoned = 0;
    REQUIRE(realm_event_wait(session.runtime, event, REALM_WAIT_INFINITE, &poisoned));
    return poisoned != 0;
}

const delivery *delivery_at(size_t index)
{
    if (index >= response_count()) {
        give_up("a response never arrived");
    }
    if (index >= MOST_DELIVERIES) {
        give_up("far more responses arrived than were requested");
    }
    return &deliveries[index];
}

void forget_deliveries(size_t count)
{
    pthread_mutex_lock(&lock);
    const size_t arrived = response_count(), kept = arrived < MOST_DELIVERIES ? arrived : MOST_DELIVERIES;
    for (size_t i = 0; i < count; i++) {
        free((void *)deliveries[i].bytes.data);
    }
    memmove(deliveries, deliveries + count, (kept - count) * sizeof *deliveries);
    fx_atomic_set(&session.responses, arrived - count);
    pthread_mutex_unlock(&lock);
}

const delivery *delivery_with(measurement_id id, size_t count)
{
    await_count(&session.responses, count);
    for (size_t i = 0; i < count; i++) {
        if (wire_has(&delivery_at(i)->bytes, id)) {
            return delivery_at(i);
        }
    }
    char reason[80];
    snprintf(reason, sizeof reason, "no response holds %s", id_name(id));
    give_up(reason);
}

realm_profiling_request_t request_for(measurement_id *ids, size_t count)
{
    return (realm_profiling_request_t){
        .response_proc = session.cpus[1],
        .response_task_id = TASK_RESPONSE,
        .measurement_ids = ids,
        .num_measurements = count,
    };
}

realm_event_t spawn_call(realm_processor_t processor, call what, realm_profiling_request_t *request,
                         realm_event_t wait_on)
{
    realm_event_t finished;
    REQUIRE(realm_processor_spawn(session.runtime, processor, TASK_CALL, &what, sizeof what, request, request != NULL,
                                  wait_on, 0, &finished));
    return finished;
}

realm_user_event_t new_user_event(void)
{
    realm_user_event_t event;
    REQUIRE(realm_user_event_create(session.runtime, &event));
    return event;
}

void trigger(realm_user_event_t event)
{
    REQUIRE(realm_user_event_trigger(session.runtime, event, REALM_NO_EVENT, 0));
}

void blocker_body(void *state)
{
    blocker *self = state;
    fx_atomic_set(&self->has_started, 1);
    fx_gate_wait(&self->release);
}

void occupy(realm_processor_t processor, blocker *state)
{
    spawn_call(processor, (call){blocker_body, state}, NULL, REALM_NO_EVENT);
    if (!await_count(&state->has_started, 1)) {
        give_up("a task never started");
    }
}
