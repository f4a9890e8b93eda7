/* The calls around profiling do the work that is measured. */
#include <realm/realm_c.h>

#include "shared/operation.h"

static realm_event_t event;

static realm_status_t REALM_FNPTR stop_at_once(realm_id_t handle, void *visits)
{
    (void)handle;
    ++*(int *)visits;
    return REALM_ERROR;
}

static realm_status_t REALM_FNPTR look_for_second_memory(realm_memory_t memory, void *is_found)
{
    *(bool *)is_found |= memory == session.memories[1];
    return REALM_SUCCESS;
}

static bool second_memory_holds(size_t bytes)
{
    realm_memory_query_t query;
    bool is_found = false;
    REQUIRE(realm_memory_query_create(session.runtime, &query));
    REQUIRE(realm_memory_query_restrict_by_capacity(query, bytes));
    REQUIRE(realm_memory_query_iter(query, look_for_second_memory, &is_found, SIZE_MAX));
    REQUIRE(realm_memory_query_destroy(query));
    return is_found;
}

/* Each instance takes two fifths of the memory, unless the memory is too large to fill cheaply. */
static void fill_memory(void)
{
    enum { STEP = 1 << 20, LARGEST = 128 << 20, BYTES_PER_POINT = 17 };
    operation instance;
    operation_prepare(&instance, "instance");
    size_t capacity = STEP;
    while (capacity < LARGEST && second_memory_holds(capacity + STEP)) {
        capacity += STEP;
    }
    instance.memories[0] = session.memories[1];
    instance.shape.extents[0] = (long long)(capacity / 5 * 2 / BYTES_PER_POINT);
    measurement_id ids[] = {PMID_INST_ALLOCRESULT, PMID_INST_TIMELINE};
    realm_profiling_request_t request = request_for(ids, COUNT_OF(ids));
    FX_LIST("fit_in_turn");
    for (size_t i = 0; i < 3; i++) {
        REQUIRE(operation_submit(&instance, &request, 1, REALM_NO_EVENT));
        FX_BOOL("fit_in_turn", !operation_finish(&instance));
        await_count(&session.responses, i + 1);
    }
    FX_LIST("fit_together");
    for (size_t i = 0; i < 3; i++) {
        REQUIRE(operation_submit(&instance, &request, 1, REALM_NO_EVENT));
        FX_BOOL("fit_together", !await_event(instance.event));
    }
}

static void observe_tags(void)
{
    operation instance;
    operation_prepare(&instance, "instance");
    REQUIRE(operation_submit(&instance, NULL, 0, REALM_NO_EVENT));
    operation_finish(&instance);
    FX_UINT("processor_tag", session.cpus[0] >> 56);
    FX_UINT("memory_tag", session.memories[0] >> 56);
    FX_UINT("instance_tag", instance.instances[0] >> 62);
    FX_UINT("event_tag", new_user_event() >> 63);
}

static void run_tasks(void)
{
    const char *version = NULL;
    realm_runtime_t found = NULL;
    REQUIRE(realm_get_library_version(&version));
    REQUIRE(realm_runtime_get_runtime(&found));
    FX_STRING("version", version);
    FX_BOOL("finds_the_runtime", found == session.runtime);

    operation task;
    operation_prepare(&task, "task");
    REQUIRE(realm_runtime_collective_spawn(session.runtime, task.processor, TASK_CALL, &task.work, sizeof task.work,
                                           REALM_NO_EVENT, 0, &event));
    await_event(event);
    FX_UINT("runs", fx_atomic_get(&task.runs));
    REQUIRE(realm_processor_spawn(session.runtime, task.processor, REALM_TASK_ID_PROCESSOR_NOP, NULL, 0, NULL, 0,
                                  REALM_NO_EVENT, 0, &event));
    FX_BOOL("no_op_is_poisoned", await_event(event));

    realm_processor_query_t query;
    int visits = 0;
    REQUIRE(realm_processor_query_create(session.runtime, &query));
    FX_STRING("stopped_query", status_name(realm_processor_query_iter(query, stop_at_once, &visits, SIZE_MAX)));
    FX_INT("visits", visits);
    REQUIRE(realm_processor_query_destroy(query));
    session_find_memories();
    FX_BOOL("finds_an_endless_memory", second_memory_holds(SIZE_MAX));
}

static void observe_state(realm_event_t subject)
{
    int has_triggered = 0, is_poisoned = 0;
    REQUIRE(realm_event_has_triggered(session.runtime, subject, &has_triggered, &is_poisoned));
    FX_STRING("states", !has_triggered ? "pending" : is_poisoned ? "poisoned" : "triggered");
}

static void observe_trigger(realm_user_event_t subject, realm_event_t wait_on, int ignore_faults)
{
    REQUIRE(realm_user_event_trigger(session.runtime, subject, wait_on, ignore_faults));
    await_event(subject);
    observe_state(subject);
}

static void trigger_events(void)
{
    operation unused = {0};
    const realm_event_t poison = operation_doom(&unused);
    const realm_user_event_t first = new_user_event();
    FX_LIST("states");
    observe_state(first);
    observe_trigger(first, REALM_NO_EVENT, 0);
    observe_trigger(new_user_event(), poison, 0);
    observe_trigger(new_user_event(), poison, 1);
}

static void wrap_in_instance(operation *subject, size_t index, void *bytes, size_t size)
{
    arguments given;
    realm_external_resource_t resource = {.type = REALM_EXTERNAL_RESOURCE_TYPE_SYSTEM_MEMORY};
    resource.resource.system_memory.base = bytes;
    resource.resource.system_memory.size = size;
    describe_instance(&given, subject, index, 1);
    given.create.num_fields = 1;
    given.create.external_resource = &resource;
    REQUIRE(realm_region_instance_create(session.runtime, &given.create, NULL, 0, REALM_NO_EVENT,
                                         &subject->instances[index], &event));
    await_event(event);
}

/* From our own array, through two instances of the runtime's, into another array. */
static void move_bytes(void)
{
    enum { POINTS = 5 * 4 };
    static _Alignas(256) int32_t source[POINTS], destination[POINTS];
    for (int32_t i = 0; i < POINTS; i++) {
        source[i] = i + 1;
    }
    operation inner, ends;
    operation_prepare(&inner, "copy");
    ends = inner;
    wrap_in_instance(&ends, 0, source, sizeof source);
    ends.routes = "a0>b2";
    inner.routes = "b2>c0";
    operation *steps[] = {&ends, &inner};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        REQUIRE(operation_submit(steps[i], NULL, 0, REALM_NO_EVENT));
        operation_finish(steps[i]);
    }
    wrap_in_instance(&ends, 1, destination, sizeof destination);
    ends.routes = "c0>b0";
    REQUIRE(operation_submit(&ends, NULL, 0, REALM_NO_EVENT));
    operation_finish(&ends);
    FX_LIST("destination");
    for (size_t i = 0; i < POINTS; i++) {
        FX_INT("destination", destination[i]);
    }
}

static void sleep_then_count(void *finished)
{
    fx_sleep_ms(10);
    fx_atomic_add(finished, 1);
}

/* Shutdown waits for the first of two tasks, and the second follows it on the same processor. */
static void shut_down_after_task(void)
{
    static fx_atomic finished;
    const call work = {sleep_then_count, &finished};
    const realm_event_t first = spawn_call(session.cpus[0], work, NULL, REALM_NO_EVENT);
    if (fx_param_or("second_task", 0)) {
        spawn_call(session.cpus[0], work, NULL, REALM_NO_EVENT);
    }
    REQUIRE(realm_runtime_signal_shutdown(session.runtime, first, 0));
    REQUIRE(realm_runtime_wait_for_shutdown(session.runtime));
    FX_INT("finished_tasks", fx_atomic_get(&finished));
    REQUIRE(realm_runtime_destroy(session.runtime));
    FX_STRING("runtime_afterwards", status_name(realm_runtime_get_runtime(&session.runtime)));
    FX_NONE("obstacle");
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    session_start();
    if (fx_param_is("scenario", "tasks")) {
        run_tasks();
    } else if (fx_param_is("scenario", "events")) {
        trigger_events();
    } else if (fx_param_is("scenario", "shutdown")) {
        shut_down_after_task();
        return fx_end();
    } else if (fx_param_is("scenario", "capacity")) {
        fill_memory();
    } else if (fx_param_is("scenario", "tags")) {
        observe_tags();
    } else if (fx_param_is("scenario", "bytes")) {
        move_bytes();
    } else {
        fx_broken("unknown scenario", fx_param_text("scenario"));
    }
    session_stop();
    return fx_end();
}
