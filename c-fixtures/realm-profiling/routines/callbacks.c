#include "routines.h"

enum { TASK_OF_CALLBACK = TASK_RESPONSE + 0x21 };

void create_queries(fx_life *life)
{
    queries *self = life->state;
    need_runtime();
    REQUIRE(realm_processor_query_create(session.runtime, &self->processors));
    REQUIRE(realm_processor_query_restrict_to_kind(self->processors, LOC_PROC));
    REQUIRE(realm_memory_query_create(session.runtime, &self->memories));
    REQUIRE(realm_memory_query_restrict_by_capacity(self->memories, 1));
}

typedef struct {
    const queries *queries;
    size_t cpus, memories, nested_cpus, nested_memories;
} sightings;

static realm_status_t REALM_FNPTR count_handle(realm_id_t handle, void *count)
{
    (void)handle;
    ++*(size_t *)count;
    return REALM_SUCCESS;
}

static realm_status_t REALM_FNPTR stop_at_once(realm_id_t handle, void *unused)
{
    (void)handle, (void)unused;
    return REALM_ERROR;
}

/* Other queries run inside this one. */
static realm_status_t REALM_FNPTR visit_cpu(realm_processor_t cpu, void *argument)
{
    sightings *seen = argument;
    realm_processor_query_t all;
    size_t processors = 0;
    seen->nested_cpus += cpu == session.cpus[0] || cpu == session.cpus[1];
    REQUIRE(realm_processor_query_create(session.runtime, &all));
    REQUIRE(realm_processor_query_iter(all, count_handle, &processors, SIZE_MAX));
    REQUIRE(realm_processor_query_destroy(all));
    return realm_memory_query_iter(seen->queries->memories, count_handle, &seen->nested_memories, SIZE_MAX);
}

static void demand_limits_kept(const fx_life *life, const queries *self)
{
    size_t processors = 0, memories = 0, huge_memories = 0;
    realm_memory_query_t huge;
    REQUIRE(realm_processor_query_iter(self->processors, count_handle, &processors, 1));
    REQUIRE(realm_memory_query_iter(self->memories, count_handle, &memories, 1));
    fx_demand(life, processors == 1 && memories == 1, "an iteration with a limit of 1 did not visit one");
    REQUIRE(realm_memory_query_create(session.runtime, &huge));
    REQUIRE(realm_memory_query_restrict_by_capacity(huge, SIZE_MAX / 2 + 2));
    REQUIRE(realm_memory_query_restrict_to_kind(huge, SYSTEM_MEM));
    REQUIRE(realm_memory_query_iter(huge, count_handle, &huge_memories, SIZE_MAX));
    REQUIRE(realm_memory_query_destroy(huge));
    fx_demand(life, huge_memories == 0, "a memory claims half of the address space");
}

bool iterate_queries(fx_life *life)
{
    const queries *self = life->state;
    sightings seen = {.queries = self};
    demand_limits_kept(life, self);
    fx_demand(life,
              realm_processor_query_iter(self->processors, stop_at_once, NULL, SIZE_MAX) == REALM_ERROR &&
                  realm_memory_query_iter(self->memories, stop_at_once, NULL, SIZE_MAX) == REALM_ERROR,
              "an iteration did not return its callback's status");
    REQUIRE(realm_processor_query_iter(self->processors, count_handle, &seen.cpus, SIZE_MAX));
    REQUIRE(realm_memory_query_iter(self->memories, count_handle, &seen.memories, SIZE_MAX));
    REQUIRE(realm_processor_query_iter(self->processors, visit_cpu, &seen, SIZE_MAX));
    fx_demand(life,
              seen.memories > 0 && seen.nested_cpus == (session.cpus[0] == session.cpus[1] ? 1u : 2u) &&
                  seen.nested_memories == seen.cpus * seen.memories,
              "an iteration lost or repeated a processor or a memory");
    return false;
}

void destroy_queries(fx_life *life)
{
    const queries *self = life->state;
    REQUIRE(realm_processor_query_destroy(self->processors));
    REQUIRE(realm_memory_query_destroy(self->memories));
}

static void (*called_body)(void);
static realm_user_event_t body_is_over;

static void run_body(void *unused)
{
    (void)unused;
    called_body();
    trigger(body_is_over);
}

static void REALM_FNPTR run_as_response(const void *args, size_t arglen, const void *data, size_t size, realm_processor_t on)
{
    (void)args, (void)arglen, (void)data, (void)size, (void)on;
    run_body(NULL);
}

static realm_status_t REALM_FNPTR run_in_iteration(realm_id_t handle, void *unused)
{
    (void)handle;
    run_body(unused);
    return REALM_SUCCESS;
}

void call_from_library(void (*body)(void))
{
    need_runtime();
    called_body = body;
    body_is_over = new_user_event();
    if (fx_param_is("called_by", "query")) {
        realm_processor_query_t query;
        REQUIRE(realm_processor_query_create(session.runtime, &query));
        REQUIRE(realm_processor_query_iter(query, run_in_iteration, NULL, 1));
        REQUIRE(realm_processor_query_destroy(query));
    } else if (fx_param_is("called_by", "memory query")) {
        realm_memory_query_t query;
        REQUIRE(realm_memory_query_create(session.runtime, &query));
        REQUIRE(realm_memory_query_iter(query, run_in_iteration, NULL, 1));
        REQUIRE(realm_memory_query_destroy(query));
    } else if (fx_param_is("called_by", "response")) {
        measurement_id id = PMID_OP_TIMELINE;
        realm_profiling_request_t request = request_for(&id, 1);
        realm_event_t registered = REALM_NO_EVENT;
        request.response_task_id = TASK_OF_CALLBACK;
        REQUIRE(realm_processor_register_task_by_kind(session.runtime, LOC_PROC, REALM_REGISTER_TASK_DEFAULT,
                                                      TASK_OF_CALLBACK, run_as_response, NULL, 0, &registered));
        spawn_call(session.cpus[0], (call){NULL, NULL}, &request, registered);
    } else {
        spawn_call(session.cpus[0], (call){run_body, NULL}, NULL, REALM_NO_EVENT);
    }
    await_event(body_is_over);
}
