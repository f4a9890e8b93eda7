/* A probe: can the clocks of fx_witness.h be trusted? It observes `system_clock`, which is "sound" or what is wrong.
 *
 * A glance of some 30 ms clears a sound system. A doubt is settled by a longer look, in a child process where there
 * is fork, so that no thread of the library's is counted. */
#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* RUSAGE_THREAD */
#endif

#if !defined(_WIN32) && !defined(__wasi__)
#define CAN_FORK
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#endif

#include <stdio.h>

#include "common/cpu-time/work.h"
#include "fixture.h"
#include "fx_witness.h"

enum { THREAD_TOTAL, THREAD_PARTS, PROCESS, CLOCKS };

static const char *const NAMES[CLOCKS] = {
#if defined(_WIN32)
    "GetThreadTimes", "GetThreadTimes", "GetProcessTimes",
#elif defined(__linux__)
    "CLOCK_THREAD_CPUTIME_ID", "getrusage(RUSAGE_THREAD)", "getrusage(RUSAGE_SELF)",
#else
    "the thread's clock", "the thread's clock", "getrusage(RUSAGE_SELF)",
#endif
};

typedef enum { SOUND, REFUSED, CHARGES_SLEEP, STANDS_STILL, TOO_SLOW, TOO_FAST, DISAGREES, FLAWS } flaw;

static const char *const WORDS[FLAWS] = {
    [REFUSED] = "is refused",
    [CHARGES_SLEEP] = "charges for sleep",
    [STANDS_STILL] = "stands still during work",
    [TOO_SLOW] = "charges far too little for work",
    [TOO_FAST] = "outruns real time",
    [DISAGREES] = "charges far more than another clock for the same work",
};

typedef struct {
    flaw what;
    int clock;
} finding;

enum { NS_PER_MS = 1000000, PATIENCE_NS = 600 * NS_PER_MS, FIRST_STATUS = 40 };

typedef struct {
    int64_t ns[CLOCKS];
} readings;

typedef struct {
    int64_t least_ns, most_ns;
    int slowest, fastest;
} range;

static readings read_all(void)
{
    const fx_cpu thread = fx_thread_cpu();
    return (readings){{thread.total_ns, thread.user_ns + thread.system_ns, fx_process_cpu().total_ns}};
}

static range gains_since(readings start)
{
    const readings now = read_all();
    range gains = {.least_ns = INT64_MAX, .most_ns = INT64_MIN};
    for (int clock = 0; clock < CLOCKS; clock++) {
        const int64_t gain_ns = now.ns[clock] - start.ns[clock];
        if (gain_ns < gains.least_ns) {
            gains.least_ns = gain_ns, gains.slowest = clock;
        }
        if (gain_ns > gains.most_ns) {
            gains.most_ns = gain_ns, gains.fastest = clock;
        }
    }
    return gains;
}

static finding look_at_sleep(int64_t sleep_ms)
{
    const readings start = read_all();
    fx_sleep_ms(sleep_ms);
    const range gains = gains_since(start);
    return (finding){gains.most_ns > sleep_ms * NS_PER_MS / 2 ? CHARGES_SLEEP : SOUND, gains.fastest};
}

/* Works until every clock has moved, so that the largest gain is about the longest step. */
static range first_steps(void)
{
    cpu_effort effort = {.mode = IN_USER_MODE};
    const readings start = read_all();
    range gains = {0};
    while (gains.least_ns <= 0 && cpu_spell(&effort) < PATIENCE_NS) {
        gains = gains_since(start);
    }
    return gains;
}

static finding look(int64_t sleep_ms, int64_t work_ms, int64_t steps)
{
    /* Twice, since a virtual machine that is paused mid-instruction charges the pause. */
    const finding asleep = look_at_sleep(sleep_ms);
    if (asleep.what != SOUND && look_at_sleep(sleep_ms).what != SOUND) {
        return asleep;
    }
    const range first = first_steps();
    if (first.least_ns <= 0) {
        return (finding){STANDS_STILL, first.slowest};
    }
    const int64_t step_ns = first.most_ns < PATIENCE_NS ? first.most_ns : PATIENCE_NS;
    const int64_t wanted_ns = steps * step_ns > work_ms * NS_PER_MS ? steps * step_ns : work_ms * NS_PER_MS;
    const int64_t start_ns = fx_wall_ns();
    const readings start = read_all();
    const int64_t worked_ns = cpu_work(IN_USER_MODE, wanted_ns < PATIENCE_NS ? wanted_ns : PATIENCE_NS);
    const range gains = gains_since(start);
    if (gains.least_ns < worked_ns / 4) {
        return (finding){TOO_SLOW, gains.slowest};
    }
    if (gains.least_ns > (fx_wall_ns() - start_ns + cpu_wall_step_ns()) * 3 / 2 + 2 * step_ns) {
        return (finding){TOO_FAST, gains.slowest};
    }
    return (finding){gains.most_ns - gains.least_ns > gains.most_ns / 3 ? DISAGREES : SOUND, gains.fastest};
}

static finding look_long(void)
{
    return look(150, 200, 20);
}

static finding settle_doubt(void)
{
#if defined(CAN_FORK)
    int status;
    const pid_t child = fork();
    if (child == 0) {
        const finding found = look_long();
        _exit(FIRST_STATUS + (int)found.what * CLOCKS + found.clock);
    }
    if (child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) >= FIRST_STATUS &&
        WEXITSTATUS(status) < FIRST_STATUS + FLAWS * CLOCKS) {
        const int code = WEXITSTATUS(status) - FIRST_STATUS;
        return (finding){(flaw)(code / CLOCKS), code % CLOCKS};
    }
#endif
    return look_long();
}

static finding examine(void)
{
#if defined(__linux__) && defined(RUSAGE_THREAD)
    /* The witness would end the probe without an answer. */
    struct rusage usage;
    struct timespec time;
    if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time) != 0) {
        return (finding){REFUSED, THREAD_TOTAL};
    }
    if (getrusage(RUSAGE_THREAD, &usage) != 0) {
        return (finding){REFUSED, THREAD_PARTS};
    }
#endif
    const finding glance = look(16, 8, 6);
    return glance.what == SOUND ? glance : settle_doubt();
}

int main(int argc, char **argv)
{
    char words[128] = "sound";
    fx_begin(argc, argv);
    const finding found = examine();
    if (found.what != SOUND) {
        snprintf(words, sizeof words, "%s %s", NAMES[found.clock], WORDS[found.what]);
    }
    FX_STRING("system_clock", words);
    return fx_end();
}
