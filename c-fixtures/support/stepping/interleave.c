#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "interleave.h"

#include "step.h"

#if defined(__linux__)

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { US = 1000, MS = 1000 * US };
/* A rival that takes longer is taken to be blocked. The long wait outlasts a bounded spin or a timed lock. */
enum { USUAL_PATIENCE_NS = 200 * US, LONG_PATIENCE_NS = 25 * MS };
/* In CPU time. A correct call mostly needs far less of the first. */
enum { THOROUGH_BUDGET_NS = 1500 * MS, SAMPLING_BUDGET_NS = 30 * MS };
/* A thousand rivals for each of a call's loops, where a step may take tens of microseconds. */
static const int64_t RETRYING_BUDGET_NS = INT64_C(5000) * MS;
enum { MOST_WALL_SECONDS = 20, RETRY_LIMIT = 1030, VISITS_WITH_A_RIVAL = 10 };

typedef enum { AT_EVERY_INSTRUCTION, AT_EVERY_ATOMIC, ONCE_AT_AN_ATOMIC, ONCE_AT_AN_INSTRUCTION } schedule;

static const fx_race *race;
static int64_t cpu_deadline_ns, wall_deadline_ns;
static bool has_waited_long;
static char rival_stat_path[48];

static struct {
    schedule schedule;
    size_t point, steps, private_steps, atomics, rivals;
    bool follows_atomic, has_atomic_loop;
    unsigned char visits[1 << 14]; /* By address. A loop gets rivals in its first turns only. */
} trial;

/* A futex, because the subject may be halted inside any lock of the C library. */
enum { IDLE, ASKED, RUNNING, DISMISSED };
static volatile int rival_state;

static void await_change(int from, long timeout_ns)
{
    const long timeout[2] = {0, timeout_ns}; /* The kernel's own timespec, whatever the size of time_t. */
    syscall(SYS_futex, &rival_state, 0 /* FUTEX_WAIT */, from, timeout_ns == 0 ? NULL : timeout);
}

static void announce(int state)
{
    __sync_synchronize();
    rival_state = state;
    syscall(SYS_futex, &rival_state, 1 /* FUTEX_WAKE */, 1);
}

static void serve(void *unused)
{
    (void)unused;
    snprintf(rival_stat_path, sizeof rival_stat_path, "/proc/self/task/%ld/stat", syscall(SYS_gettid));
    for (int state; (state = rival_state) != DISMISSED;) {
        if (state == ASKED) {
            rival_state = RUNNING;
            race->rival();
            announce(IDLE);
        } else {
            await_change(state, 0);
        }
    }
}

static bool await_rival(long patience_ns)
{
    int64_t give_up_ns = INT64_MAX;
    for (int state; (state = rival_state) != IDLE;) {
        if (state == RUNNING) {
            const int64_t now_ns = fx_wall_ns();
            give_up_ns = give_up_ns == INT64_MAX ? now_ns + patience_ns : give_up_ns;
            if (now_ns >= give_up_ns) {
                return false;
            }
        }
        await_change(state, USUAL_PATIENCE_NS);
    }
    return true;
}

static int64_t cpu_ns(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (int64_t)used.tv_sec * 1000 * MS + used.tv_nsec;
}

static bool rival_is_runnable(void)
{
    char stat[128] = "";
    const long file = syscall(SYS_openat, AT_FDCWD, rival_stat_path, O_RDONLY);
    syscall(SYS_read, file, stat, sizeof stat - 1);
    syscall(SYS_close, file);
    const char *after_name = strrchr(stat, ')');
    return after_name != NULL && strncmp(after_name, ") R", 3) == 0;
}

/* On a busy machine, a rival that only waits for the processor is neither blocked nor spinning. */
static bool await_slow_rival(void)
{
    const int64_t spun_ns = cpu_ns() + LONG_PATIENCE_NS;
    while (!await_rival(LONG_PATIENCE_NS)) {
        if (!rival_is_runnable() || cpu_ns() >= spun_ns) {
            return rival_state == IDLE;
        }
    }
    return true;
}

static void run_rival(void)
{
    if (rival_state == IDLE) {
        trial.rivals++;
        announce(ASKED);
        if (!await_rival(USUAL_PATIENCE_NS) && !has_waited_long) {
            has_waited_long = !await_slow_rival();
        }
    }
}

static bool has_time(void)
{
    return cpu_ns() < cpu_deadline_ns && fx_wall_ns() < wall_deadline_ns;
}

static bool before(fx_instruction next)
{
    if (next.is_private) {
        return ++trial.private_steps % 1024 != 0 || has_time();
    }
    const bool follows_atomic = trial.follows_atomic;
    unsigned char *visits = &trial.visits[next.address % sizeof trial.visits];
    bool is_due = false;
    trial.follows_atomic = next.is_atomic;
    trial.atomics += next.is_atomic;
    trial.steps++;
    switch (trial.schedule) {
    case AT_EVERY_INSTRUCTION:
        is_due = *visits < VISITS_WITH_A_RIVAL;
        *visits += is_due;
        trial.has_atomic_loop |= next.is_atomic && !is_due;
        break;
    case AT_EVERY_ATOMIC:
        /* One is let through now and then, so that the loops which follow get their turn. */
        is_due = next.is_atomic && trial.atomics % RETRY_LIMIT != 0;
        break;
    case ONCE_AT_AN_ATOMIC:
        is_due = trial.point % 2 == 0 ? next.is_atomic && trial.atomics == trial.point / 2 + 1
                                      : follows_atomic && trial.atomics > trial.point / 2;
        break;
    case ONCE_AT_AN_INSTRUCTION:
        is_due = trial.steps > trial.point;
        break;
    }
    if (is_due && trial.rivals < race->most_rivals) {
        run_rival();
    }
    const bool is_over = is_due && trial.schedule >= ONCE_AT_AN_ATOMIC;
    const bool reads_clock = is_due || trial.steps % 64 == 0;
    return !is_over && (!reads_clock || has_time());
}

static bool survives(schedule chosen, size_t point)
{
    memset(&trial, 0, sizeof trial);
    trial.schedule = chosen;
    trial.point = point;
    race->prepare();
    fx_step_through(race->subject, before);
    while (!await_rival(LONG_PATIENCE_NS)) {
    }
    return race->holds();
}

static void allow(int64_t budget_ns)
{
    cpu_deadline_ns = cpu_ns() + budget_ns;
    wall_deadline_ns = fx_wall_ns() + MOST_WALL_SECONDS * INT64_C(1000) * MS;
}

/* In a scattered order, so that a part of the points is spread over the whole call. */
static bool survives_points(schedule chosen, size_t points, int64_t budget_ns)
{
    allow(budget_ns);
    for (size_t i = 0; i < points && has_time(); i++) {
        if (!survives(chosen, (size_t)(i * UINT64_C(2654435761) % points))) {
            return false;
        }
    }
    return true;
}

static const char *find_failure(void)
{
    static char words[80];
    /* Lazy binding and first-time set-up are not worth stepping through. */
    race->prepare();
    race->subject();
    run_rival();
    while (!await_rival(LONG_PATIENCE_NS)) {
    }
    if (!race->holds()) {
        return "one call after the other";
    }
    if (!survives_points(AT_EVERY_INSTRUCTION, 1, THOROUGH_BUDGET_NS)) {
        return "a rival call before each instruction";
    }
    const size_t steps = trial.steps, atomics = trial.atomics;
    if (trial.has_atomic_loop && !survives_points(AT_EVERY_ATOMIC, 1, RETRYING_BUDGET_NS)) {
        return "a rival call before each atomic instruction, up to a thousand times in a row";
    }
    if (survives_points(ONCE_AT_AN_ATOMIC, 2 * atomics, 2 * SAMPLING_BUDGET_NS) &&
        survives_points(ONCE_AT_AN_INSTRUCTION, steps, SAMPLING_BUDGET_NS)) {
        return NULL;
    }
    snprintf(words, sizeof words, "one rival call before instruction %lu",
             (unsigned long)(trial.steps + trial.private_steps));
    return words;
}

const char *fx_interleave(const fx_race *tried)
{
    fx_require_stepping();
    race = tried;
    rival_state = IDLE;
    /* On one core, a turn passes to the other thread without waking a second core. */
    cpu_set_t own_core;
    CPU_ZERO(&own_core);
    CPU_SET(sched_getcpu(), &own_core);
    sched_setaffinity(0, sizeof own_core, &own_core);
    fx_thread thread;
    fx_thread_start(&thread, serve, NULL);
    const char *failure = find_failure();
    announce(DISMISSED);
    fx_thread_join(&thread);
    return failure;
}

#else

const char *fx_interleave(const fx_race *tried)
{
    (void)tried;
    fx_require_stepping();
    return NULL;
}

#endif
