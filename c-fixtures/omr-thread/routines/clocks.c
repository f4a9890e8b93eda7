#include "routines.h"

#include "../thread_times.h"
#include "circumstances/circumstances.h"
#include "fx_atomic.h"

enum { THREAD_TIMES, CPU_TIME, CPU_TIME_EX, SELF_CPU_TIME, USER_TIME, SELF_USER_TIME, PROCESS_CPU_TIME, PROCESS_TIMES };
enum { NOT_CALLED_YET, ANSWERS, REFUSES };
enum { ROUNDING_NS = 2000, BRIEF_WORK_NS = 3000000 };
enum { SLEEP_MS = 40, MOST_INTERRUPTIONS = 15 * SLEEP_MS };

static struct {
    const char *name;
    bool is_provided;
    fx_atomic habit;
} time_functions[] = {
    {.name = "omrthread_get_thread_times"},     {.name = "omrthread_get_cpu_time"},
    {.name = "omrthread_get_cpu_time_ex"},      {.name = "omrthread_get_self_cpu_time"},
    {.name = "omrthread_get_user_time"},        {.name = "omrthread_get_self_user_time"},
    {.name = "omrthread_get_process_cpu_time"}, {.name = "omrthread_get_process_times"},
};
static int64_t tick_ns;

void fx_omr_find_clocks(void)
{
    tick_ns = fx_param("tick_ns");
    for (int which = 0; which <= PROCESS_TIMES; which++) {
        time_functions[which].is_provided = fx_provides(time_functions[which].name);
    }
}

void fx_omr_demand_near(const fx_life *life, const char *function, int64_t time_ns, int64_t least_ns, int64_t most_ns)
{
    const int64_t slack_ns = 2 * tick_ns + ROUNDING_NS;
    fx_demand(life, time_ns >= least_ns - slack_ns && time_ns <= most_ns + slack_ns,
              "%s gave %.0f ns, where the system has between %.0f and %.0f", function, (double)time_ns, (double)least_ns,
              (double)most_ns);
}

/* Leaves the user or the total time in out[0], and any system time in out[1]. Returns whether the call answered. */
static bool call_time_function(int which, int64_t *out)
{
    const omrthread_t self = omrthread_self();
    switch (which) {
    case THREAD_TIMES:
        return call_get_thread_times(out) == 0;
    case CPU_TIME_EX:
        return omrthread_get_cpu_time_ex(self, out) == 0;
    case PROCESS_TIMES: {
        omrthread_process_time_t *times = (omrthread_process_time_t *)out;
        const bool answered = omrthread_get_process_times(times) == 0;
        *times = (omrthread_process_time_t){times->_userTime, times->_systemTime};
        return answered;
    }
    default:
        out[0] = which == CPU_TIME         ? omrthread_get_cpu_time(self)
                 : which == SELF_CPU_TIME  ? omrthread_get_self_cpu_time(self)
                 : which == USER_TIME      ? omrthread_get_user_time(self)
                 : which == SELF_USER_TIME ? omrthread_get_self_user_time(self)
                                           : omrthread_get_process_cpu_time();
        return out[0] != -1;
    }
}

static bool demand_part(const fx_life *life, int which, int64_t time_ns, int64_t least_ns, int64_t most_ns)
{
    fx_omr_demand_near(life, time_functions[which].name, time_ns, least_ns, most_ns);
    return time_ns >= least_ns - ROUNDING_NS && time_ns <= most_ns + ROUNDING_NS;
}

/* Returns whether the reading needed no tick of slack. */
static bool read_time(const fx_life *life, int which, int64_t *out)
{
    const fx_witness witness = which >= PROCESS_CPU_TIME ? fx_process_cpu : fx_thread_cpu;
    const char *name = time_functions[which].name;
    const fx_cpu before = witness();
    const size_t habit = call_time_function(which, out) ? ANSWERS : REFUSES;
    const size_t earlier_habit = fx_atomic_set(&time_functions[which].habit, habit);
    fx_demand(life, earlier_habit == NOT_CALLED_YET || earlier_habit == habit, "%s fails only some of the time", name);
    if (habit == REFUSES) {
        return true;
    }
    const fx_cpu after = witness();
    const bool gives_both = which == THREAD_TIMES || which == PROCESS_TIMES;
    const bool system_is_exact = !gives_both || demand_part(life, which, out[1], before.system_ns, after.system_ns);
    if (gives_both || which == USER_TIME || which == SELF_USER_TIME) {
        return demand_part(life, which, out[0], before.user_ns, after.user_ns) && system_is_exact;
    }
    return demand_part(life, which, out[0], before.total_ns, after.total_ns);
}

static bool times_are_exact(const fx_life *life)
{
    int64_t *out = fx_buffer(life, 2 * sizeof *out, _Alignof(int64_t));
    bool are_exact = true;
    for (int which = 0; which <= PROCESS_TIMES; which++) {
        if (time_functions[which].is_provided) {
            are_exact &= read_time(life, which, out);
        }
    }
    fx_buffer_free(out);
    return are_exact;
}

bool fx_omr_read_times(fx_life *life)
{
    times_are_exact(life);
    return false;
}

static void work_until(int64_t user_ns)
{
    const int64_t lacking_ns = user_ns - fx_thread_cpu().user_ns;
    if (lacking_ns > 0) {
        fx_burn_user(fx_thread_cpu, lacking_ns);
    }
}

/* A thread works once, until its time is further from zero than a reading may be off. Brief work does as well for
 * readings that are right to the microsecond. */
bool fx_omr_work_between_readings(fx_life *life)
{
    const bool were_exact = times_are_exact(life);
    work_until(BRIEF_WORK_NS);
    if (!times_are_exact(life) || !were_exact || fx_param_or("works_in_full", false)) {
        work_until(7 * tick_ns / 2);
        times_are_exact(life);
    }
    return false;
}

static int64_t total_us(const J9ThreadsCpuUsage *usage)
{
    return usage->applicationCpuTime + usage->resourceMonitorCpuTime + usage->systemJvmCpuTime;
}

/* Whether there are totals. A query that another overtakes may find its own timestamp out of date. */
static bool query(const fx_life *life, J9ThreadsCpuUsage *usage)
{
    const intptr_t status = omrthread_get_jvm_cpu_usage_info(usage);
    fx_demand(life, status == 0 || status == -J9THREAD_ERR_INVALID_TIMESTAMP, "a query gave %ld", (long)status);
    return status == 0;
}

static void enable_monitor(void)
{
    omrthread_lib_enable_cpu_monitor(omrthread_self());
}

bool fx_omr_query_usage(fx_life *life)
{
    static pthread_once_t enabled = PTHREAD_ONCE_INIT;
    const uintptr_t category = life->number % 2 ? J9THREAD_CATEGORY_APPLICATION_THREAD : J9THREAD_CATEGORY_SYSTEM_THREAD;
    J9ThreadsCpuUsage *usage = fx_buffer(life, 2 * sizeof *usage, _Alignof(J9ThreadsCpuUsage));
    pthread_once(&enabled, enable_monitor);
    const bool has_first = query(life, &usage[0]);
    DEMAND_STATUS(omrthread_set_category(omrthread_self(), category, J9THREAD_TYPE_SET_MODIFY), 0);
    fx_demand(life, omrthread_get_category(omrthread_self()) == category, "the category does not read back");
    if (query(life, &usage[1]) && has_first) {
        fx_omr_demand_near(life, "the sum of a query", 1000 * total_us(&usage[1]), 1000 * total_us(&usage[0]),
                           fx_process_cpu().total_ns);
    }
    omrthread_get_jvm_cpu_usage_info_error_recovery();
    fx_buffer_free(usage);
    return false;
}

/* Signals come at most once a millisecond, so their number tells the time without trusting the scheduler. */
bool fx_omr_sleep(fx_life *life)
{
    const int64_t sleep_ms = fx_param_or("sleep_ms", SLEEP_MS), start_ns = fx_wall_ns();
    const size_t interruptions = fx_interruptions();
    DEMAND_STATUS(omrthread_sleep(sleep_ms), 0);
    const int64_t slept_ns = fx_wall_ns() - start_ns;
    fx_demand(life, slept_ns >= sleep_ms * 1000000 - tick_ns, "a sleep of %d ms ended after %.0f ns", (int)sleep_ms,
              (double)slept_ns);
    fx_demand(life, fx_interruptions() - interruptions < MOST_INTERRUPTIONS,
              "a sleep of %d ms did not end while signals kept coming", (int)sleep_ms);
    omrthread_yield();
    return false;
}
