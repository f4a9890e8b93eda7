/* Threads that are created, resumed, put to sleep and joined while others are too, or with unusual attributes. */
#include <thread_api.h>

#include "fx_atomic.h"
#include "guarded_heap.h"
#include "mistakes.h"

enum { PATIENCE_MS = 20000, GRACE_MS = 20 };

typedef struct {
    omrthread_t handle;
    uint32_t category;
    int64_t sleep_ms;
    fx_atomic runs;
    fx_gate started, released;
} child;

#define NEW_CHILD(chosen) ((child){.category = (chosen), .started = FX_GATE_INIT, .released = FX_GATE_INIT})

static int J9THREAD_PROC sign_in(void *argument)
{
    child *self = argument;
    const omrthread_t stored = *(volatile omrthread_t *)&self->handle, own = omrthread_self();
    expect_that(stored != NULL && stored == own,
                "a thread ran before its handle was stored, or with another's argument");
    expect_that(own != NULL && omrthread_get_category(own) == self->category, "a thread has another's category");
    expect_that(fx_atomic_add(&self->runs, 1) == 0, "two threads ran with one argument");
    fx_gate_open(&self->started);
    return 0;
}

/* The attributes change straight afterwards, which must not reach the thread. */
static void create_child(child *fresh, bool suspended, omrthread_entrypoint_t body)
{
    omrthread_attr_t attr = joinable_attributes(fresh->category);
    must_create(omrthread_create_ex(&fresh->handle, &attr, suspended, body, fresh));
    omrthread_attr_set_category(&attr, J9THREAD_CATEGORY_SYSTEM_JIT_THREAD);
    omrthread_attr_destroy(&attr);
}

static void join_child(child *one)
{
    insist_that(opens_within_ms(&one->started, PATIENCE_MS), "a thread that was created or resumed never ran");
    expect_that(omrthread_join(one->handle) == 0, "a join failed");
}

/* Each resume comes a little later in the new thread's start-up than the one before. */
static void create_in_bursts(void *first_category)
{
    child burst[12];
    omrthread_attach(NULL);
    for (int round = 0; round < 12; round++) {
        for (size_t i = 0; i < COUNT_OF(burst); i++) {
            const bool suspended = round % 2 == 1;
            burst[i] = NEW_CHILD(USER_CATEGORY(((size_t)first_category + i) % 5));
            create_child(&burst[i], suspended, sign_in);
            if (suspended) {
                for (const int64_t until_ns = fx_wall_ns() + (int64_t)i * round * 1000; fx_wall_ns() < until_ns;) {
                }
                expect_that(fx_atomic_get(&burst[i].runs) == 0, "a suspended thread ran");
                expect_that(omrthread_resume(burst[i].handle) == 1, "a resume did not find its thread suspended");
            }
        }
        for (size_t i = 0; i < COUNT_OF(burst); i++) {
            join_child(&burst[round % 4 < 2 ? i : COUNT_OF(burst) - 1 - i]);
        }
    }
    omrthread_detach(NULL);
}

static void bursts(void)
{
    fx_thread creators[3];
    create_in_bursts(NULL);
    for (size_t i = 0; i < COUNT_OF(creators); i++) {
        fx_thread_start(&creators[i], create_in_bursts, (void *)i);
    }
    for (size_t i = 0; i < COUNT_OF(creators); i++) {
        fx_thread_join(&creators[i]);
    }
}

static void resume_one_by_one(void)
{
    static child waiting[8];
    for (size_t i = 0; i < COUNT_OF(waiting); i++) {
        waiting[i] = NEW_CHILD(USER_CATEGORY(i % 5));
        create_child(&waiting[i], true, sign_in);
    }
    for (size_t turn = 0; turn < COUNT_OF(waiting); turn++) {
        child *next = &waiting[(3 + 5 * turn) % COUNT_OF(waiting)];
        fx_sleep_ms(turn < 2 ? GRACE_MS : 0);
        expect_that(fx_atomic_get(&next->runs) == 0, "one thread's resume started another");
        expect_that(omrthread_resume(next->handle) == 1, "a resume did not find its thread suspended");
        join_child(next);
    }
}

static int J9THREAD_PROC sleep_and_wait(void *argument)
{
    child *self = argument;
#if defined(_WIN32)
    const int64_t slack_ns = fx_param("tick_ns");
#else
    /* The library's clock may count microseconds, or be slewed against ours. Only Windows wakes a thread early. */
    const int64_t slack_ns = 50000 + self->sleep_ms * 1000;
#endif
    fx_gate_open(&self->started);
    const int64_t start_ns = fx_wall_ns();
    expect_that(omrthread_sleep(self->sleep_ms) == 0, "a sleep failed");
    expect_that(fx_wall_ns() - start_ns >= self->sleep_ms * 1000000 - slack_ns, "a sleep ended early");
    fx_gate_wait(&self->released);
    return 0;
}

/* A deadline's fraction of a second carries over in nearly every sleep of 999 ms. */
static void sleepers(void)
{
    static const int64_t lengths_ms[] = {1, 3, 9, 19, 30, 256, 500, 750, 999, 1000};
    static child asleep[COUNT_OF(lengths_ms)];
    for (size_t i = 0; i < COUNT_OF(asleep); i++) {
        asleep[i] = NEW_CHILD(USER_CATEGORY(0));
        asleep[i].sleep_ms = lengths_ms[i];
        create_child(&asleep[i], false, sleep_and_wait);
    }
    fx_sleep_ms(GRACE_MS);
    resume_one_by_one();
    for (size_t i = 0; i < COUNT_OF(asleep); i++) {
        expect_that(omrthread_resume(asleep[i].handle) == 0, "a resume took a sleeping thread for a suspended one");
    }
    for (size_t i = 0; i < COUNT_OF(asleep); i++) {
        fx_gate_open(&asleep[i].released);
        join_child(&asleep[i]);
    }
}

static child awaited, bystander;

static int J9THREAD_PROC wait_for_release(void *argument)
{
    child *self = argument;
    fx_gate_open(&self->started);
    fx_gate_wait(&self->released);
    return 0;
}

static void block_in_library(void *unused)
{
    (void)unused;
    omrthread_attach(NULL);
    fx_gate_open(&bystander.started);
    if (fx_param_is("blocked_in", "join")) {
        join_child(&awaited);
    } else {
        omrthread_sleep(3600000);
    }
    omrthread_detach(NULL);
}

static void carry_on(void *unused)
{
    omrthread_t own = NULL;
    J9ThreadsCpuUsage usage;
    child brief = NEW_CHILD(USER_CATEGORY(2));
    (void)unused;
    must_succeed(omrthread_attach(&own), "omrthread_attach");
    omrthread_lib_enable_cpu_monitor(own);
    omrthread_set_category(own, USER_CATEGORY(1), J9THREAD_TYPE_SET_MODIFY);
    omrthread_get_jvm_cpu_usage_info(&usage);
    omrthread_get_cpu_time(awaited.handle);
    omrthread_sleep(1);
    create_child(&brief, false, sign_in);
    join_child(&brief);
    omrthread_detach(own);
    fx_gate_open(&bystander.released);
}

static void beside_a_blocked_call(void)
{
    static fx_thread blocked, other;
    awaited = NEW_CHILD(USER_CATEGORY(0));
    bystander = NEW_CHILD(0);
    create_child(&awaited, false, wait_for_release);
    fx_thread_start(&blocked, block_in_library, NULL);
    fx_gate_wait(&bystander.started);
    fx_sleep_ms(GRACE_MS);
    fx_thread_start(&other, carry_on, NULL);
    insist_that(opens_within_ms(&bystander.released, PATIENCE_MS), "a blocked call holds up other threads");
    fx_thread_join(&other);
    fx_gate_open(&awaited.released);
    if (fx_param_is("blocked_in", "join")) {
        fx_thread_join(&blocked);
    } else {
        join_child(&awaited);
        leave_library_running();
    }
}

static int J9THREAD_PROC only_start(void *argument)
{
    fx_gate_open(&((child *)argument)->started);
    return 0;
}

static void run_with(omrthread_attr_t attr, omrthread_entrypoint_t body, const char *otherwise)
{
    child only = NEW_CHILD(USER_CATEGORY(3));
    const intptr_t status = omrthread_create_ex(&only.handle, &attr, 0, body, &only);
    expect_that(status == 0, otherwise);
    if (status == 0) {
        join_child(&only);
    }
    omrthread_attr_destroy(&attr);
}

static void names(void)
{
    static const size_t lengths[] = {0, 15, 16, 17, 31, 32, 63, 64, 128, 255, 256, 1024, 5000};
    fx_guard_heap();
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        char *name = fx_guarded(lengths[i] + 1);
        for (size_t at = 0; at < lengths[i]; at++) {
            name[at] = "%s%n) \xC3\xA9"[at % 8];
        }
        name[lengths[i]] = '\0';
        fx_guarded_freeze(name, lengths[i] + 1);
        omrthread_attr_t attr = joinable_attributes(USER_CATEGORY(3));
        omrthread_attr_set_name(&attr, "first");
        const intptr_t status = omrthread_attr_set_name(&attr, name);
        expect_that(status == 0 || status == J9THREAD_ERR_UNSUPPORTED_ATTR || status == J9THREAD_ERR_UNSUPPORTED_VALUE
                        || status == J9THREAD_ERR_INVALID_VALUE,
                    "a name was neither taken nor declined");
        run_with(attr, sign_in, "a thread with a name was refused");
    }
}

static void priorities(void)
{
    for (omrthread_prio_t priority = J9THREAD_PRIORITY_MIN; priority <= J9THREAD_PRIORITY_MAX; priority++) {
        omrthread_attr_t attr = joinable_attributes(USER_CATEGORY(3));
        omrthread_attr_set_priority(&attr, priority);
        omrthread_attr_set_priority(&attr, J9THREAD_PRIORITY_MAX + 1);
        run_with(attr, sign_in, "a thread with a valid priority was refused");
    }
}

static void stack_sizes(void)
{
    static const uintptr_t sizes[] = {0, 1, 4097, 65537, 300001};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        omrthread_attr_t attr = joinable_attributes(USER_CATEGORY(3));
        omrthread_attr_set_stacksize(&attr, sizes[i]); /* A refusal leaves the roomy one. */
        run_with(attr, only_start, "a stack size was accepted, and then its thread was refused");
    }
}

int main(int argc, char **argv)
{
    static const scenario scenarios[] = {
        {"bursts", bursts},     {"resume_one_by_one", resume_one_by_one},
        {"sleepers", sleepers}, {"beside_a_blocked_call", beside_a_blocked_call},
        {"names", names},       {"priorities", priorities},
        {"stack_sizes", stack_sizes},
    };
    fx_begin(argc, argv);
    must_succeed(omrthread_attach(NULL), "omrthread_attach");
    run_scenario(scenarios, COUNT_OF(scenarios));
    observe_mistakes();
    return shut_down_and_end(true);
}
