/* Finds out how a library was built. Each answer that switches cases off needs positive evidence,
 * so a library that is merely broken stays under judgement. */
#include "timer_api.h"

#include <string.h>

#if defined(__linux__)
#include <sys/wait.h>
#include <unistd.h>
#endif

#include "fixture.h"
#include "scripted/trap.h"

#define NS_PER_MS INT64_C(1000000)
enum { TRAP_CAUGHT_A_READING = 42 };
enum { FEWEST_TIMERS = 6, MOST_TIMERS = 14, EARLIEST_START_CALL = 2, SYSTEM_MARK_S = 123456, MPI_MARK_S = 654321 };

/* Its first pair also lets a library calibrate itself while time still moves. */
static bool accepts(int type)
{
    timer_set *set = timers_new(type);
    if (set == NULL) {
        return true;
    }
    const bool started = timers_set(set, 0, START_CALL) != NULL;
    return timers_set(set, 0, STOP_CALL) != NULL || started;
}

/* True only if the library measures real time, roughly right, while the script holds time still. */
static bool has_private_clock(int type)
{
    timer_set *set = timers_new(type);
    if (set == NULL) {
        return false;
    }
    fx_clock_set(FX_SYSTEM_CLOCK, fx_real_calendar_ns());
    fx_clock_set(FX_MPI_CLOCK, fx_real_calendar_ns());
    const int64_t before_ns = fx_real_steady_ns();
    timers_set(set, 0, START_CALL);
    /* A clock of the library's own may be coarse. */
    const int64_t sleep_ns = (fx_clock_reads() > 0 ? 20 : 250) * NS_PER_MS;
    fx_real_sleep_ns(sleep_ns);
    timers_set(set, 0, STOP_CALL);
    const double total_ns = timers_get(set, 0) * 1e9;
    return total_ns >= (double)sleep_ns / 2 && total_ns <= 2 * (double)(fx_real_steady_ns() - before_ns);
}

/* Tried in a child, because the trap cannot be undone and a library might not survive it. */
static bool needs_trap(void)
{
#if defined(__linux__)
    int status;
    const pid_t child = fx_clock_may_trap() ? fork() : -1;
    if (child == 0) {
        alarm(5);
        timer_set *set = fx_clock_trap() ? timers_new(SYSTEM_TYPE) : NULL;
        if (set != NULL) {
            timers_set(set, 0, START_CALL);
            timers_set(set, 0, STOP_CALL);
        }
        _exit(fx_clock_trapped_reads() > 0 ? TRAP_CAUGHT_A_READING : 0);
    }
    return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status)
           && WEXITSTATUS(status) == TRAP_CAUGHT_A_READING;
#else
    return false;
#endif
}

/* Copies what would be timer 0's entry in the `array`th array of an object with `count` timers. */
static void peek(const timer_set *set, int count, int array, void *entry, size_t size)
{
    memcpy(entry, (const char *)set + offsetof(timer_set, total_time) + sizeof(double) * (size_t)(count * array), size);
}

static bool has_system_stamp_for(int count, const timer_set *set)
{
    struct timeval stamp;
    peek(set, count, 2, &stamp, sizeof stamp);
    return stamp.tv_sec == SYSTEM_MARK_S;
}

static bool has_mpi_stamp_for(int count, int start)
{
    double stamp = 0;
    timer_set *set = timers_new(MPI_TYPE);
    if (set != NULL) {
        timers_set(set, 0, start);
        peek(set, count, 1, &stamp, sizeof stamp);
    }
    return stamp == MPI_MARK_S;
}

/* Another generation shows by two marks, so that a slip in a library of ten timers does not pass for one. One is where
 * its system stamps lie. With fewer timers the other is where its MPI stamps lie, and with 14 it is that starting
 * timer 8 adds to total 6. The earliest take our start for a stop, and start at 2. */
static int count_timers(void)
{
    timer_set *set = timers_new(SYSTEM_TYPE);
    if (set == NULL || !accepts(SYSTEM_TYPE)) {
        return NUM_TIMERS;
    }
    fx_clock_set(FX_SYSTEM_CLOCK, SYSTEM_MARK_S * NS_PER_MS * 1000);
    fx_clock_set(FX_MPI_CLOCK, MPI_MARK_S * NS_PER_MS * 1000);
    timers_set(set, 0, START_CALL);
    const int start = timers_get(set, 0) == SYSTEM_MARK_S ? EARLIEST_START_CALL : START_CALL;
    if (start != START_CALL) {
        timers_set(set, 0, start);
    }
    for (int count = FEWEST_TIMERS; count < NUM_TIMERS; count++) {
        if (has_system_stamp_for(count, set) && has_mpi_stamp_for(count, start)) {
            return count;
        }
    }
    const bool has_moved = has_system_stamp_for(MOST_TIMERS, set);
    timers_set(set, 8, START_CALL);
    return has_moved && timers_get(set, 6) > 0 ? MOST_TIMERS : NUM_TIMERS;
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    if (!fx_has_param("clock")) {
        FX_INT("timers", count_timers());
        return fx_end();
    }
    const int type = fx_param_is("clock", "mpi") ? MPI_TYPE : SYSTEM_TYPE;
    if (fx_param_or("only_the_trap", false)) {
        FX_BOOL("needs_trap", needs_trap());
        return fx_end();
    }
    if (type == MPI_TYPE) {
        fx_mpi_start();
    } else if (needs_trap()) {
        fx_clock_trap();
    }
    const bool accepted = accepts(type);
    FX_BOOL("accepted", accepted);
    FX_BOOL("is_private", accepted && has_private_clock(type));
    return fx_end();
}
