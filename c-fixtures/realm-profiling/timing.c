/* Timelines and waits against the fixture's own clock. The two clocks have different zeros, so each
 * span between two of the library's times is reported with the least and most that it can be. */
#include <realm/realm_c.h>

#include "fx_witness.h"
#include "shared/operation.h"

enum { CREATE, READY, START, END, COMPLETE };
enum { INSTANCE_CREATE = 1, INSTANCE_READY, INSTANCE_DELETE };
enum { WAIT_START = 1, WAIT_READY, WAIT_END };
/* Realm calibrates the processor's counter in a few milliseconds, so its rate is a little off. */
enum { DRIFT_DIVISOR = 200 };

/* A time that the library reported, and our readings on either side of it. */
typedef struct {
    int64_t reported, earliest, latest;
} stamp;

static int64_t gap_ms;

static int64_t earlier(int64_t one, int64_t other)
{
    return one < other ? one : other;
}

static stamp stamp_of(const delivery *from, measurement_id id, size_t word, int64_t earliest, int64_t latest)
{
    return (stamp){(int64_t)wire_word(&from->bytes, id, word), earliest, latest};
}

/* Completes an open record. */
static void observe_span(stamp from, stamp to)
{
    const int64_t reported = (int64_t)((uint64_t)to.reported - (uint64_t)from.reported);
    const int64_t least = to.earliest - from.latest, most = to.latest - from.earliest, drift = most / DRIFT_DIVISOR;
    FX_INT("reported_ns", reported);
    FX_INT("least_ns", least);
    FX_INT("most_ns", most);
    FX_INT("off_by_ns", fx_off_by(reported, least - drift, most + drift));
    fx_close_record();
}

typedef struct {
    int64_t before, after;
} bracket;

static bracket submit(operation *what, measurement_id *ids, size_t count, realm_event_t wait_on)
{
    realm_profiling_request_t request = request_for(ids, count);
    const int64_t before = fx_wall_ns();
    REQUIRE(operation_submit(what, &request, 1, wait_on));
    return (bracket){before, fx_wall_ns()};
}

/* Waiters may learn of a trigger from another thread, so they get half a gap to do so. */
static bracket trigger_after(int64_t delay_ms, realm_user_event_t event)
{
    fx_sleep_ms(delay_ms);
    const int64_t before = fx_wall_ns();
    trigger(event);
    return (bracket){before, fx_wall_ns() + gap_ms * 500000};
}

static void sleep_through_body(void *readings)
{
    bracket *body = readings;
    body->before = fx_wall_ns();
    fx_sleep_ms(gap_ms);
    body->after = fx_wall_ns();
}

/* The task waits for its precondition, then for its processor, and then sleeps. */
static void time_task(void)
{
    static blocker busy = BLOCKER_INIT;
    static bracket body;
    operation task;
    measurement_id id = PMID_OP_TIMELINE;
    operation_prepare(&task, "task");
    task.work = (call){sleep_through_body, &body};
    occupy(task.processor, &busy);
    const realm_user_event_t gate = new_user_event();
    const bracket submitted = submit(&task, &id, 1, gate), triggered = trigger_after(gap_ms, gate);
    fx_sleep_ms(gap_ms);
    const int64_t released = fx_wall_ns();
    fx_gate_open(&busy.release);
    operation_finish(&task);
    const delivery *got = delivery_with(id, 1);

    const stamp create = stamp_of(got, id, CREATE, submitted.before, submitted.after);
    const stamp ready = stamp_of(got, id, READY, triggered.before, earlier(triggered.after, body.before));
    const stamp start = stamp_of(got, id, START, body.before < released ? triggered.before : released, body.before);
    const stamp end = stamp_of(got, id, END, body.after, got->arrived_ns);
    FX_RECORD("until_ready");
    observe_span(create, ready);
    FX_RECORD("until_start");
    observe_span(create, start);
    FX_RECORD("running");
    observe_span(start, end);
    FX_RECORD("whole");
    observe_span(create, stamp_of(got, id, COMPLETE, body.after, got->arrived_ns));
}

static void time_copy(void)
{
    operation copy;
    measurement_id id = PMID_OP_TIMELINE;
    operation_prepare(&copy, "copy");
    const realm_user_event_t gate = new_user_event();
    const bracket submitted = submit(&copy, &id, 1, gate), triggered = trigger_after(gap_ms, gate);
    operation_finish(&copy);
    const delivery *got = delivery_with(id, 1);

    stamp stages[COMPLETE + 1] = {stamp_of(got, id, CREATE, submitted.before, submitted.after)};
    for (size_t stage = READY; stage <= COMPLETE; stage++) {
        stages[stage] = stamp_of(got, id, stage, triggered.before, got->arrived_ns);
    }
    FX_RECORD("until_ready");
    observe_span(stages[CREATE], stages[READY]);
    FX_RECORD("until_start");
    observe_span(stages[CREATE], stages[START]);
    FX_RECORD("running");
    observe_span(stages[START], stages[END]);
    FX_RECORD("whole");
    observe_span(stages[CREATE], stages[COMPLETE]);
}

static void time_cancellation(void)
{
    operation task;
    measurement_id id = PMID_OP_TIMELINE;
    operation_prepare(&task, "task");
    const realm_event_t poison = operation_doom(&task);
    const realm_user_event_t gate = new_user_event();
    const bracket submitted = submit(&task, &id, 1, gate);
    fx_sleep_ms(gap_ms);
    const int64_t poisoned = fx_wall_ns();
    REQUIRE(realm_user_event_trigger(session.runtime, gate, poison, 0));
    const delivery *got = delivery_with(id, 1);

    const stamp create = stamp_of(got, id, CREATE, submitted.before, submitted.after);
    FX_RECORD("until_end");
    observe_span(create, stamp_of(got, id, END, poisoned, got->arrived_ns));
    FX_RECORD("whole");
    observe_span(create, stamp_of(got, id, COMPLETE, poisoned, got->arrived_ns));
}

/* Both the allocation and the destruction wait for an event. */
static void time_instance(void)
{
    operation instance;
    measurement_id id = PMID_INST_TIMELINE;
    operation_prepare(&instance, "instance");
    const realm_user_event_t gate = new_user_event(), last_use = new_user_event();
    /* A coarse clock could otherwise still read 0, which means "never". */
    fx_sleep_ms(fx_param("tick_ns") / 1000000 + 1);
    const bracket submitted = submit(&instance, &id, 1, gate), triggered = trigger_after(gap_ms, gate);
    await_event(instance.event);
    const int64_t allocated = fx_wall_ns();
    REQUIRE(realm_region_instance_destroy(session.runtime, instance.instances[0], last_use));
    const bracket released = trigger_after(gap_ms, last_use);
    const delivery *got = delivery_with(id, 1);

    const stamp create = stamp_of(got, id, INSTANCE_CREATE, submitted.before, submitted.after);
    FX_LIST("times");
    for (size_t stage = INSTANCE_CREATE; stage <= INSTANCE_DELETE; stage++) {
        FX_UINT("times", wire_word(&got->bytes, id, stage));
    }
    FX_RECORD("until_ready");
    observe_span(create, stamp_of(got, id, INSTANCE_READY, triggered.before, allocated + gap_ms * 500000));
    FX_RECORD("whole");
    observe_span(create, stamp_of(got, id, INSTANCE_DELETE, released.before, got->arrived_ns));
}

static struct {
    realm_user_event_t event;
    realm_event_t waker_finished;
    bracket body, waiting, waker, triggered;
} blocked;

/* Runs once the waiter has given up the processor, and keeps it for a while after waking it. */
static void wake_waiter(void *unused)
{
    (void)unused;
    blocked.waker.before = fx_wall_ns();
    blocked.triggered = trigger_after(fx_param_or("long_span_ms", gap_ms), blocked.event);
    fx_sleep_ms(gap_ms);
    blocked.waker.after = fx_wall_ns();
}

static void wait_once(void *unused)
{
    (void)unused;
    blocked.body.before = fx_wall_ns();
    fx_sleep_ms(gap_ms);
    blocked.waker_finished = spawn_call(session.cpus[0], (call){wake_waiter, NULL}, NULL, REALM_NO_EVENT);
    blocked.waiting.before = fx_wall_ns();
    await_event(blocked.event);
    blocked.waiting.after = fx_wall_ns();
    fx_sleep_ms(gap_ms);
    blocked.body.after = fx_wall_ns();
}

/* One wait in a task, all within the life of an instance. */
static void time_wait(void)
{
    operation task, instance;
    measurement_id ids[] = {PMID_OP_TIMELINE, PMID_OP_EVENT_WAITS}, life = PMID_INST_TIMELINE;
    operation_prepare(&instance, "instance");
    operation_prepare(&task, "task");
    task.work = (call){wait_once, NULL};
    blocked.event = new_user_event();
    const bracket created = submit(&instance, &life, 1, REALM_NO_EVENT);
    const bracket submitted = submit(&task, ids, COUNT_OF(ids), REALM_NO_EVENT);
    operation_finish(&task);
    await_event(blocked.waker_finished);
    const int64_t destroying = fx_wall_ns();
    operation_finish(&instance);
    const delivery *got = delivery_with(ids[1], 2), *lived = delivery_with(life, 2);

    const int64_t woken = blocked.waiting.after;
    const int64_t resumable = woken < blocked.waker.after ? blocked.triggered.before : blocked.waker.after;
    const int64_t gave_way = blocked.waker.before < blocked.waiting.before ? woken : blocked.waker.before;
    const stamp start = stamp_of(got, ids[0], START, submitted.before, blocked.body.before);
    const stamp wait_start = stamp_of(got, ids[1], WAIT_START, blocked.waiting.before, gave_way);
    const stamp born = stamp_of(lived, life, INSTANCE_CREATE, created.before, created.after);
    FX_UINT("waits", wire_word(&got->bytes, ids[1], 0));
    FX_RECORD("until_wait");
    observe_span(start, wait_start);
    FX_RECORD("until_ready");
    observe_span(wait_start,
                 stamp_of(got, ids[1], WAIT_READY, blocked.triggered.before, earlier(blocked.triggered.after, woken)));
    FX_RECORD("until_resumed");
    observe_span(wait_start, stamp_of(got, ids[1], WAIT_END, resumable, woken));
    FX_RECORD("running");
    observe_span(start, stamp_of(got, ids[0], END, blocked.body.after, got->arrived_ns));
    FX_RECORD("whole");
    observe_span(stamp_of(got, ids[0], CREATE, submitted.before, submitted.after),
                 stamp_of(got, ids[0], COMPLETE, blocked.body.after, got->arrived_ns));
    FX_RECORD("instance_to_task");
    observe_span(born, start);
    FX_RECORD("instance_life");
    observe_span(born, stamp_of(lived, life, INSTANCE_DELETE, destroying, lived->arrived_ns));
}

static int64_t clamped(int64_t value, int64_t least, int64_t most)
{
    return value < least ? least : value > most ? most : value;
}

/* How far the library's clock had run when a task was spawned, and how long its responses should be awaited. */
static void time_origin(int64_t before_start)
{
    operation task;
    measurement_id id = PMID_OP_TIMELINE;
    operation_prepare(&task, "task");
    FX_INT("runtime_age_ns", submit(&task, &id, 1, REALM_NO_EVENT).after - before_start);
    FX_INT("create_ns", wire_word(&delivery_with(id, 1)->bytes, id, CREATE));
    const int64_t first_response_ns = delivery_at(0)->arrived_ns - before_start;
    FX_INT("first_response_ns", first_response_ns);
    FX_INT("needed_patience_ms", clamped(30 * first_response_ns / 1000000, 1000, 15000));
}

/* The least by which the library's clock was seen to move, over tasks a gap apart; taken as 1 to 10 ms. */
static void find_step(void)
{
    enum { TASKS = 25 };
    operation task;
    measurement_id id = PMID_OP_TIMELINE;
    uint64_t step = INT64_MAX, previous = 0;
    operation_prepare(&task, "task");
    for (size_t i = 0; i < TASKS && step > (uint64_t)gap_ms * 1000000; i++) {
        submit(&task, &id, 1, REALM_NO_EVENT);
        await_count(&session.responses, i + 1);
        for (size_t stage = CREATE; stage <= COMPLETE; stage++) {
            const uint64_t time = wire_word(&delivery_at(i)->bytes, id, stage);
            step = time > previous && time - previous < step && previous != 0 ? time - previous : step;
            previous = time;
        }
        fx_sleep_ms(gap_ms);
    }
    FX_INT("step_ns", clamped((int64_t)step, 1000000, 10000000));
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    gap_ms = fx_param("gap_ms");
    const int64_t before_start = fx_wall_ns();
    session_start();
    /* A library's clock may start here, and a wrong unit does not show in a time near zero. */
    fx_sleep_ms(gap_ms);
    if (fx_param_is("scenario", "task")) {
        time_task();
    } else if (fx_param_is("scenario", "copy")) {
        time_copy();
    } else if (fx_param_is("scenario", "cancelled")) {
        time_cancellation();
    } else if (fx_param_is("scenario", "step")) {
        find_step();
    } else if (fx_param_is("scenario", "instance")) {
        time_instance();
    } else if (fx_param_is("scenario", "wait")) {
        time_wait();
    } else if (fx_param_is("scenario", "origin")) {
        time_origin(before_start);
    } else {
        fx_broken("unknown scenario", fx_param_text("scenario"));
    }
    session_stop();
    return fx_end();
}
