/* Waits, and events that depend on others. */
#include "routines.h"

enum { LIMIT_MS = 20, WAITERS = 6, CHAIN_LENGTH = 20000, FOLLOWERS = 300, UNWRITTEN = 0x5A5A };

static bool is_triggered(const fx_life *life, realm_event_t event)
{
    int triggered = UNWRITTEN, poisoned = UNWRITTEN;
    REQUIRE(realm_event_has_triggered(session.runtime, event, &triggered, &poisoned));
    fx_demand(life, triggered != UNWRITTEN, "a poll did not write its answer");
    fx_demand(life, !triggered || poisoned == 0, "a poll did not say that a sound event is sound");
    return triggered != 0;
}

/* The runtime may use another clock than ours, or a coarse one. */
bool wait_out_a_limit(fx_life *life)
{
    enum { SLACK_NS = 5000000 };
    need_runtime();
    const realm_user_event_t event = new_user_event();
    REQUIRE(realm_event_wait(session.runtime, event, 0, NULL));
    const int64_t limit_ns = LIMIT_MS * INT64_C(1000000), start_ns = fx_wall_ns();
    REQUIRE(realm_event_wait(session.runtime, event, limit_ns, NULL));
    const int64_t waited_ns = fx_wall_ns() - start_ns;
    fx_demand(life, waited_ns >= limit_ns - SLACK_NS, "a wait of %d ms ended after %.0f ns", LIMIT_MS, (double)waited_ns);
    fx_demand(life, !is_triggered(life, event), "a wait that timed out triggered its event");
    trigger(event);
    return false;
}

typedef struct {
    fx_thread thread;
    const fx_life *life;
    realm_event_t event;
    int64_t limit_ns;
} waiter;

static void wait_for_trigger(void *argument)
{
    const waiter *self = argument;
    int poisoned = UNWRITTEN;
    const int64_t start_ns = fx_wall_ns();
    REQUIRE(realm_event_wait(session.runtime, self->event, self->limit_ns, &poisoned));
    const bool may_have_timed_out = self->limit_ns > 0 && fx_wall_ns() - start_ns > self->limit_ns / 2;
    fx_demand(self->life, may_have_timed_out || is_triggered(self->life, self->event),
              "a wait with a limit of %.0f ns returned early, before its event triggered", (double)self->limit_ns);
    fx_demand(self->life, may_have_timed_out || poisoned == 0, "a wait did not say that a sound event is sound");
}

/* The limits carry into the seconds of a deadline, and are short once cut to 32 bits of some unit. */
bool wake_several_waiters(fx_life *life)
{
    const int64_t wrap = INT64_C(1) << 32;
    const int64_t limits_ns[WAITERS] = {REALM_WAIT_INFINITE, REALM_WAIT_INFINITE, 999999999, wrap + 1, wrap * 1000, wrap * 1000000};
    waiter waiters[WAITERS];
    need_runtime();
    const realm_user_event_t event = new_user_event(), other = new_user_event();
    for (size_t i = 0; i < WAITERS; i++) {
        waiters[i] = (waiter){.life = life, .event = event, .limit_ns = limits_ns[i]};
        fx_thread_start(&waiters[i].thread, wait_for_trigger, &waiters[i]);
    }
    fx_sleep_ms(LIMIT_MS / 2);
    trigger(other);
    fx_sleep_ms(LIMIT_MS / 2);
    trigger(event);
    for (size_t i = 0; i < WAITERS; i++) {
        fx_thread_join(&waiters[i].thread);
    }
    return false;
}

static void count_follower(void *runs)
{
    fx_atomic_add(runs, 1);
}

/* A long chain of events, and many tasks that wait for its end. */
bool trigger_a_chain(fx_life *life)
{
    realm_event_t followers[FOLLOWERS];
    fx_atomic runs = {0};
    need_runtime();
    const realm_user_event_t first = new_user_event();
    realm_user_event_t last = first;
    for (int i = 0; i < CHAIN_LENGTH; i++) {
        const realm_user_event_t next = new_user_event();
        REQUIRE(realm_user_event_trigger(session.runtime, next, last, i % 2));
        fx_demand(life, !is_triggered(life, next), "event %d of a chain triggered before its precondition", i);
        last = next;
    }
    for (size_t i = 0; i < FOLLOWERS; i++) {
        const call work = {count_follower, &runs};
        if (i > 0) {
            followers[i] = spawn_call(session.cpus[i % 2], work, NULL, last);
        } else {
            REQUIRE(realm_runtime_collective_spawn(session.runtime, session.cpus[0], TASK_CALL, &work, sizeof work, last, 0,
                                                   &followers[i]));
        }
    }
    drain_cpus();
    fx_demand(life, fx_atomic_get(&runs) == 0, "a task ran before its precondition");
    trigger(first);
    for (size_t i = 0; i < FOLLOWERS; i++) {
        fx_demand(life, !await_event(followers[i]), "a task's event is poisoned");
    }
    fx_demand(life, fx_atomic_get(&runs) == FOLLOWERS, "%d tasks ran %lu times", FOLLOWERS, (unsigned long)fx_atomic_get(&runs));
    fx_demand(life, is_triggered(life, first), "an old event no longer counts as triggered");
    return false;
}
