/* Arguments of the runtime's calls, over their whole range. */
#include "routines.h"

#include <limits.h>

static realm_status_t REALM_FNPTR count_visit(realm_id_t handle, void *count)
{
    (void)handle;
    ++*(size_t *)count;
    return REALM_SUCCESS;
}

/* A kind of 0 restricts nothing. */
static size_t processors_of(int kind, size_t limit)
{
    realm_processor_query_t query;
    size_t count = 0;
    REQUIRE(realm_processor_query_create(session.runtime, &query));
    if (kind != NO_KIND) {
        REQUIRE(realm_processor_query_restrict_to_kind(query, (realm_processor_kind_t)kind));
    }
    REQUIRE(realm_processor_query_iter(query, count_visit, &count, limit));
    REQUIRE(realm_processor_query_destroy(query));
    return count;
}

static size_t memories_of(int kind, size_t limit)
{
    realm_memory_query_t query;
    size_t count = 0;
    REQUIRE(realm_memory_query_create(session.runtime, &query));
    if (kind != NO_MEMKIND) {
        REQUIRE(realm_memory_query_restrict_to_kind(query, (realm_memory_kind_t)kind));
    }
    REQUIRE(realm_memory_query_iter(query, count_visit, &count, limit));
    REQUIRE(realm_memory_query_destroy(query));
    return count;
}

static void demand_partition(const fx_life *life, size_t (*count_of)(int kind, size_t limit), int last_kind)
{
    const size_t all = count_of(0, SIZE_MAX);
    const size_t limits[] = {0, 1, 2, all, all + 1, 256, 65536, SIZE_MAX / 2 + 1, SIZE_MAX / 2 + 2};
    size_t of_some_kind = 0;
    for (int kind = 1; kind <= last_kind; kind++) {
        of_some_kind += count_of(kind, SIZE_MAX);
    }
    fx_demand(life, of_some_kind == all, "the kinds hold %.0f of %.0f in all", (double)of_some_kind, (double)all);
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        const size_t visited = count_of(0, limits[i]);
        fx_demand(life, visited == (limits[i] < all ? limits[i] : all), "an iteration with a limit of %.0f visited %.0f of %.0f",
                  (double)limits[i], (double)visited, (double)all);
    }
}

static size_t memories_holding(size_t first_bytes, size_t second_bytes)
{
    realm_memory_query_t query;
    size_t count = 0;
    REQUIRE(realm_memory_query_create(session.runtime, &query));
    REQUIRE(realm_memory_query_restrict_by_capacity(query, first_bytes));
    REQUIRE(realm_memory_query_restrict_by_capacity(query, second_bytes));
    REQUIRE(realm_memory_query_iter(query, count_visit, &count, SIZE_MAX));
    REQUIRE(realm_memory_query_destroy(query));
    return count;
}

bool query_with_every_limit(fx_life *life)
{
    need_runtime();
    demand_partition(life, processors_of, PY_PROC);
    demand_partition(life, memories_of, GPU_DYNAMIC_MEM);
    fx_demand(life, memories_holding(SIZE_MAX, 1) + memories_holding(1, SIZE_MAX) == 0,
              "one restriction of a query undid another");
    return false;
}

static void demand_poison(const fx_life *life, realm_event_t event, bool is_due)
{
    enum { UNWRITTEN = 0x5A5A };
    int triggered = 0, by_poll = UNWRITTEN, by_timed_wait = UNWRITTEN;
    const bool by_wait = await_event(event);
    REQUIRE(realm_event_has_triggered(session.runtime, event, &triggered, &by_poll));
    REQUIRE(realm_event_wait(session.runtime, event, life->number % 2 * 1000000, &by_timed_wait));
    fx_demand(life, triggered && by_wait == is_due && (by_poll != 0) == is_due && (by_timed_wait != 0) == is_due,
              "an event that %s poisoned gave %d to a wait, %d to a poll and %d to a timed wait", is_due ? "is" : "is not",
              by_wait, by_poll, by_timed_wait);
}

static void count_cancelled_run(void *runs)
{
    fx_atomic_add(runs, 1);
}

/* The precondition is still pending when each call is made, or on odd lives already poisoned. */
bool spread_poison(fx_life *life)
{
    static const int truths[] = {0, 1, 2, 256, 65536, -1, INT_MIN};
    realm_user_event_t followers[COUNT_OF(truths)];
    realm_event_t spawned, collective;
    fx_atomic runs = {0};
    const call work = {count_cancelled_run, &runs};
    operation unused = {0};
    need_runtime();
    const realm_event_t poison = operation_doom(&unused);
    const realm_user_event_t late = new_user_event();
    const realm_event_t precondition = life->number % 2 ? poison : late;
    for (size_t i = 0; i < COUNT_OF(truths); i++) {
        REQUIRE(realm_user_event_trigger(session.runtime, followers[i] = new_user_event(), precondition, truths[i]));
    }
    spawned = spawn_call(session.cpus[0], work, NULL, followers[0]);
    REQUIRE(realm_runtime_collective_spawn(session.runtime, session.cpus[1], TASK_CALL, &work, sizeof work, precondition, 0,
                                           &collective));
    REQUIRE(realm_user_event_trigger(session.runtime, late, poison, 0));
    for (size_t i = 0; i < COUNT_OF(truths); i++) {
        demand_poison(life, followers[i], truths[i] == 0);
    }
    demand_poison(life, spawned, true);
    demand_poison(life, collective, true);
    drain_cpus();
    fx_demand(life, fx_atomic_get(&runs) == 0, "a task ran although its precondition was poisoned");
    return false;
}

static const int task_priorities[] = {3, -70000, 65536, 0, 256, -1};
static struct {
    int last;
    bool has_risen;
} running_order;

static void note_priority(void *priority)
{
    running_order.has_risen |= *(const int *)priority > running_order.last;
    running_order.last = *(const int *)priority;
}

/* Odd lives spawn collectively. */
bool queue_by_priority(fx_life *life)
{
    blocker busy = BLOCKER_INIT;
    realm_event_t finished[COUNT_OF(task_priorities)];
    need_runtime();
    running_order.last = INT_MAX;
    occupy(session.cpus[0], &busy);
    for (size_t i = 0; i < COUNT_OF(task_priorities); i++) {
        const call work = {note_priority, (void *)&task_priorities[i]};
        REQUIRE(life->number % 2 ? realm_runtime_collective_spawn(session.runtime, session.cpus[0], TASK_CALL, &work, sizeof work,
                                                                  REALM_NO_EVENT, task_priorities[i], &finished[i])
                                 : realm_processor_spawn(session.runtime, session.cpus[0], TASK_CALL, &work, sizeof work, NULL, 0,
                                                         REALM_NO_EVENT, task_priorities[i], &finished[i]));
    }
    fx_gate_open(&busy.release);
    for (size_t i = 0; i < COUNT_OF(task_priorities); i++) {
        await_event(finished[i]);
    }
    fx_demand(life, !running_order.has_risen, "a task ran before one of higher priority that was ready");
    return false;
}
