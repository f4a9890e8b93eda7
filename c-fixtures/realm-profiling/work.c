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

static bool some_memory_holds(size_t bytes)
{
    realm_memory_query_t query;
    int visits = 0;
    REQUIRE(realm_memory_query_create(session.runtime, &query));
    REQUIRE(realm_memory_query_restrict_to_kind(query, SYSTEM_MEM));
    REQUIRE(realm_memory_query_restrict_by_capacity(query, bytes));
    realm_memory_query_iter(query, stop_at_once, &visits, SIZE_MAX);
    REQUIRE(realm_memory_query_destroy(query));
    return visits > 0;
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
    FX_UINT("runs", task.runs);

    realm_processor_query_t query;
    int visits = 0;
    REQUIRE(realm_processor_query_create(session.runtime, &query));
    FX_STRING("stopped_query", status_name(realm_processor_query_iter(query, stop_at_once, &visits, SIZE_MAX)));
    FX_INT("visits", visits);
    REQUIRE(realm_processor_query_destroy(query));
    FX_BOOL("finds_an_endless_memory", some_memory_holds(SIZE_MAX));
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

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    session_start();
    if (fx_param_is("scenario", "tasks")) {
        run_tasks();
    } else if (fx_param_is("scenario", "events")) {
        trigger_events();
    } else if (fx_param_is("scenario", "bytes")) {
        move_bytes();
    } else {
        fx_broken("unknown scenario", fx_param_text("scenario"));
    }
    session_stop();
    return fx_end();
}
