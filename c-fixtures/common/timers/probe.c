/* Finds out how a library was built. Each answer that switches cases off needs positive evidence,
 * so a library that is merely broken stays under judgement. */
#include "timer_api.h"

#if defined(__linux__)
#include <sys/wait.h>
#include <unistd.h>
#endif

#include "fixture.h"
#include "scripted/trap.h"

#define NS_PER_MS INT64_C(1000000)
enum { TRAP_CAUGHT_A_READING = 42 };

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

/* The 14-timer pio_timer shows by two marks, both within the ids and the size of the 10-timer one:
 * its stamps lie behind longer arrays, and starting timer 8 adds to total 6. */
static int count_timers(void)
{
    const struct fourteen {
        clock_type type;
        double total_time[14], mpi_timer[14];
        struct timeval first_stamp;
    } *longer;
    timer_set *set = timers_new(SYSTEM_TYPE);
    if (set == NULL) {
        return NUM_TIMERS;
    }
    longer = (const void *)set;
    timers_set(set, 0, START_CALL);
    const bool moved = set->sys_timer[0].tv_sec == 0 && longer->first_stamp.tv_sec != 0;
    timers_set(set, 8, START_CALL);
    return moved && timers_get(set, 6) > 0 ? 14 : NUM_TIMERS;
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
