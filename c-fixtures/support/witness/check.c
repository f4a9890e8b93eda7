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

#include "common/cpu-time/work.h"
#include "fixture.h"
#include "fx_witness.h"

typedef enum { SOUND, REFUSED, CHARGES_SLEEP, STANDS_STILL, TOO_SLOW, DISAGREES, FINDINGS } finding;

static const char *const WORDS[FINDINGS] = {
    [SOUND] = "sound",
    [REFUSED] = "it refuses to give a thread's time",
    [CHARGES_SLEEP] = "it charges for sleep",
    [STANDS_STILL] = "it stands still during work",
    [TOO_SLOW] = "it charges far too little for work",
    [DISAGREES] = "it charges a thread and its process differently for the same work",
};

enum { THREAD_TOTAL, THREAD_PARTS, PROCESS, CLOCKS };
enum { NS_PER_MS = 1000000, PATIENCE_NS = 600 * NS_PER_MS, FIRST_STATUS = 40 };

typedef struct {
    int64_t ns[CLOCKS];
} readings;

typedef struct {
    int64_t least_ns, most_ns;
} range;

static readings read_all(void)
{
    const fx_cpu thread = fx_thread_cpu();
    return (readings){{thread.total_ns, thread.user_ns + thread.system_ns, fx_process_cpu().total_ns}};
}

static range gains_since(readings start)
{
    const readings now = read_all();
    range gains = {INT64_MAX, INT64_MIN};
    for (int clock = 0; clock < CLOCKS; clock++) {
        const int64_t gain_ns = now.ns[clock] - start.ns[clock];
        gains.least_ns = gain_ns < gains.least_ns ? gain_ns : gains.least_ns;
        gains.most_ns = gain_ns > gains.most_ns ? gain_ns : gains.most_ns;
    }
    return gains;
}

static bool charges_sleep(int64_t sleep_ms)
{
    const readings start = read_all();
    fx_sleep_ms(sleep_ms);
    return gains_since(start).most_ns > sleep_ms * NS_PER_MS / 2;
}

/* Works until every clock has moved. Gives about the longest step, or 0 if one never moves. */
static int64_t longest_step_ns(void)
{
    cpu_effort effort = {.mode = IN_USER_MODE};
    const readings start = read_all();
    while (cpu_spell(&effort) < PATIENCE_NS) {
        const range gains = gains_since(start);
        if (gains.least_ns > 0) {
            return gains.most_ns;
        }
    }
    return 0;
}

static finding look(int64_t sleep_ms, int64_t work_ms, int64_t steps)
{
    if (charges_sleep(sleep_ms) && charges_sleep(sleep_ms)) {
        return CHARGES_SLEEP;
    }
    const int64_t step_ns = longest_step_ns();
    if (step_ns == 0) {
        return STANDS_STILL;
    }
    const int64_t wanted_ns = steps * step_ns > work_ms * NS_PER_MS ? steps * step_ns : work_ms * NS_PER_MS;
    const readings start = read_all();
    const int64_t worked_ns = cpu_work(IN_USER_MODE, wanted_ns < PATIENCE_NS ? wanted_ns : PATIENCE_NS);
    const range gains = gains_since(start);
    if (gains.most_ns - gains.least_ns > gains.most_ns / 3) {
        return DISAGREES;
    }
    return gains.least_ns < worked_ns / 4 ? TOO_SLOW : SOUND;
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
        _exit(FIRST_STATUS + (int)look_long());
    }
    if (child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) >= FIRST_STATUS &&
        WEXITSTATUS(status) < FIRST_STATUS + FINDINGS) {
        return (finding)(WEXITSTATUS(status) - FIRST_STATUS);
    }
#endif
    return look_long();
}

/* The witness would end the probe without an answer. */
static bool is_refused(void)
{
#if defined(__linux__)
    struct rusage usage;
    struct timespec time;
    return getrusage(RUSAGE_THREAD, &usage) != 0 || clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time) != 0;
#else
    return false;
#endif
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    FX_STRING("system_clock", WORDS[is_refused() ? REFUSED : look(16, 8, 6) == SOUND ? SOUND : settle_doubt()]);
    return fx_end();
}
