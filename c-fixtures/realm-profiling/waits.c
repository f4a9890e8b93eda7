/* Which waits are recorded, for tasks that take turns on one processor. */
#include <realm/realm_c.h>

#include "shared/operation.h"

enum { MOST_TASKS = 70, MOST_WAITS = 1100, WORDS_PER_WAIT = 4, START = 2, END = 3 };

typedef struct {
    size_t index, waits;
    realm_user_event_t events[MOST_WAITS];
} waiter;

static waiter waiters[MOST_TASKS];
static realm_event_t poison;
static fx_atomic finished, poisoned_waits;

static void wake(void *event)
{
    REQUIRE(realm_user_event_trigger(session.runtime, *(realm_user_event_t *)event, poison, 0));
}

static void wait_with_limit(void)
{
    const realm_user_event_t event = new_user_event();
    int has_triggered = -1;
    FX_STRING("timed_status", status_name(realm_event_wait(session.runtime, event, 1000000, NULL)));
    REQUIRE(realm_event_has_triggered(session.runtime, event, &has_triggered, NULL));
    FX_INT("has_triggered", has_triggered);
    trigger(event);
}

/* The waking task needs this task's processor, so every first wait really blocks. */
static void wait_repeatedly(void *argument)
{
    waiter *self = argument;
    await_event(REALM_NO_EVENT);
    for (size_t i = 0; i < self->waits; i++) {
        self->events[i] = new_user_event();
        spawn_call(session.cpus[0], (call){wake, &self->events[i]}, NULL, REALM_NO_EVENT);
        fx_atomic_add(&poisoned_waits, await_event(self->events[i]));
        await_event(self->events[i]);
    }
    if (fx_param_or("timed", 0)) {
        wait_with_limit();
    }
    fx_atomic_add(&finished, 1);
}

static void observe_waits(size_t tasks)
{
    size_t counts[MOST_TASKS] = {0}, wrong_events = 0, out_of_order = 0;
    for (size_t i = 0; i < tasks; i++) {
        const response_bytes *response = &delivery_at(i)->bytes;
        wire_cursor payload = wire_payload(response), body = wire_body(response, PMID_OP_EVENT_WAITS);
        const waiter *task = &waiters[wire_take(&payload, sizeof(size_t)) % MOST_TASKS];
        wire_cursor intervals = wire_take_list(&body, 8 * WORDS_PER_WAIT);
        if (intervals.failed) {
            give_up("a response has no readable list of waits");
        }
        counts[task->index] = intervals.left / (8 * WORDS_PER_WAIT);
        const bool has_span = !fx_param_or("without_timeline", 0);
        int64_t previous = has_span ? (int64_t)wire_word(response, PMID_OP_TIMELINE, START) : INT64_MIN + 1;
        for (size_t wait = 0; wait < counts[task->index]; wait++) {
            for (size_t stage = 0; stage < WORDS_PER_WAIT - 1; stage++) {
                const int64_t time = (int64_t)wire_take(&intervals, 8);
                out_of_order += time < previous;
                previous = time;
            }
            wrong_events += wire_take(&intervals, 8) != task->events[wait % MOST_WAITS];
        }
        out_of_order += has_span && (int64_t)wire_word(response, PMID_OP_TIMELINE, END) < previous;
    }
    FX_LIST("waits");
    size_t miscounted = 0;
    for (size_t i = 0; i < tasks; i++) {
        FX_UINT("waits", counts[i]);
        miscounted += counts[i] != waiters[i].waits;
    }
    FX_UINT("miscounted", miscounted);
    FX_UINT("wrong_events", wrong_events);
    FX_UINT("out_of_order", out_of_order);
    FX_UINT("poisoned_waits", fx_atomic_get(&poisoned_waits));
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    const size_t tasks = (size_t)fx_param("tasks"), most = (size_t)fx_param("most_waits");
    if (tasks > MOST_TASKS || most > MOST_WAITS || (tasks > most + 1 && !fx_param_or("all_alike", 0))) {
        fx_broken("too many tasks or waits", fx_param_text("most_waits"));
    }
    session_start();
    operation unused = {0};
    poison = operation_doom(&unused);
    measurement_id ids[] = {PMID_OP_EVENT_WAITS, PMID_OP_TIMELINE};
    const realm_user_event_t gate = new_user_event();
    realm_event_t wait_on = gate;
    for (size_t i = 0; i < tasks; i++) {
        realm_profiling_request_t request = request_for(ids, fx_param_or("without_timeline", 0) ? 1 : COUNT_OF(ids));
        waiters[i] = (waiter){.index = i, .waits = fx_param_or("all_alike", 0) ? most : most - i};
        request.payload = &waiters[i].index;
        request.payload_size = sizeof waiters[i].index;
        const realm_event_t done = spawn_call(session.cpus[0], (call){wait_repeatedly, &waiters[i]}, &request, wait_on);
        wait_on = fx_param_or("in_sequence", 0) ? done : gate;
    }
    trigger(gate);
    if (!await_count(&finished, tasks)) {
        give_up("a task that waits keeps others from its processor");
    }
    await_count(&session.responses, tasks);
    observe_waits(tasks);
    session_stop();
    return fx_end();
}
