#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE
#endif
#include "linux_clocks.h"

#if defined(__linux__)

#include <errno.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* A negative clock id holds a thread or process number, inverted, above these bits. */
enum { CLOCK_KIND_MASK = 3, CLOCK_KIND_USER = 1, CLOCK_OF_THREAD = 4, CLOCK_ID_SHIFT = 3 };

bool fx_routes_exist(void)
{
    return true;
}

uint64_t fx_routes_thread_key(void)
{
    return (uint64_t)FX_KERNEL(SYS_gettid, 0);
}

static long real_clock(int clock, int64_t *time_ns)
{
    int64_t parts[2] = {0, 0};
#if defined(SYS_clock_gettime64)
    const long status = FX_KERNEL(SYS_clock_gettime64, clock, (long)parts);
#else
    const long status = FX_KERNEL(SYS_clock_gettime, clock, (long)parts);
#endif
    *time_ns = parts[0] * FX_NS_PER_S + parts[1];
    return status;
}

int64_t fx_routes_real_ns(fx_elapsed_kind kind)
{
    int64_t time_ns;
    if (real_clock(kind == FX_STEADY ? CLOCK_MONOTONIC : CLOCK_REALTIME, &time_ns) != 0) {
        fx_inconclusive("the system refused to tell the time");
    }
    return time_ns;
}

static long cpu_clock(int clock, int64_t *time_ns)
{
    if (fx_script_refuses_cpu()) {
        return -EPERM;
    }
    const uint64_t named = clock & CLOCK_OF_THREAD ? (uint64_t)~(clock >> CLOCK_ID_SHIFT) : FX_WHOLE_PROCESS;
    const fx_cpu added = fx_script_pretended(clock < 0                          ? named
                                             : clock == CLOCK_THREAD_CPUTIME_ID ? FX_CALLING_THREAD
                                                                                : FX_WHOLE_PROCESS);
    const long status = real_clock(clock, time_ns);
    *time_ns += clock < 0 && (clock & CLOCK_KIND_MASK) == CLOCK_KIND_USER ? added.user_ns : added.total_ns;
    fx_script_after_cpu_read();
    return status;
}

long fx_linux_clock(int clock, int64_t *time_ns)
{
    /* CPU clocks are never held, so a timer that measures CPU time does not pass by accident. */
    if (clock < 0 || clock == CLOCK_THREAD_CPUTIME_ID || clock == CLOCK_PROCESS_CPUTIME_ID) {
        return cpu_clock(clock, time_ns);
    }
    if (fx_script_holds(FX_SYSTEM_CLOCK, time_ns)) {
        return 0;
    }
    const long status = real_clock(clock, time_ns);
    const bool is_date = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
    *time_ns = fx_script_elapsed_ns(is_date ? FX_CALENDAR : FX_STEADY, *time_ns);
    return status;
}

static void add_microseconds(fx_kernel_time *time, int64_t added_ns)
{
    const int64_t sum_us = time->seconds * INT64_C(1000000) + time->fraction + added_ns / 1000;
    *time = (fx_kernel_time){(long)(sum_us / 1000000), (long)(sum_us % 1000000)};
}

long fx_linux_usage(int who, fx_kernel_usage *usage)
{
    if (who != RUSAGE_CHILDREN && fx_script_refuses_cpu()) {
        return -EPERM;
    }
    const long status = FX_KERNEL(SYS_getrusage, who, (long)usage);
    if (status == 0 && who != RUSAGE_CHILDREN) {
        const fx_cpu added = fx_script_pretended(who == RUSAGE_SELF ? FX_WHOLE_PROCESS : FX_CALLING_THREAD);
        add_microseconds(&usage->user, added.user_ns);
        add_microseconds(&usage->system, added.system_ns);
        fx_script_after_cpu_read();
    }
    return status;
}

static int64_t tick_ns(void)
{
    return FX_NS_PER_S / sysconf(_SC_CLK_TCK);
}

int64_t fx_linux_ticks(int64_t pretended_ns)
{
    return (pretended_ns + tick_ns() - 1) / tick_ns();
}

long fx_linux_times(long *spent)
{
    const long elapsed = FX_KERNEL(SYS_times, (long)spent);
    int64_t held_ns;
    if (spent != NULL) {
        const fx_cpu added = fx_script_pretended(FX_WHOLE_PROCESS);
        spent[0] += (long)fx_linux_ticks(added.user_ns);
        spent[1] += (long)fx_linux_ticks(added.system_ns);
    }
    if (fx_script_holds(FX_SYSTEM_CLOCK, &held_ns)) {
        return (long)(held_ns / tick_ns());
    }
    return elapsed + (long)(fx_script_elapsed_ns(FX_STEADY, 0) / tick_ns());
}

static long tell_time(int clock, fx_kernel_time *time, long ns_per_fraction)
{
    int64_t time_ns;
    const long status = time == NULL ? -EFAULT : fx_linux_clock(clock, &time_ns);
    if (status == 0) {
        *time = (fx_kernel_time){(long)(time_ns / FX_NS_PER_S), (long)(time_ns % FX_NS_PER_S / ns_per_fraction)};
    }
    return status;
}

#if defined(SYS_clock_gettime64)
static long tell_wide_time(int clock, int64_t *parts)
{
    int64_t time_ns;
    const long status = parts == NULL ? -EFAULT : fx_linux_clock(clock, &time_ns);
    if (status == 0) {
        parts[0] = time_ns / FX_NS_PER_S;
        parts[1] = time_ns % FX_NS_PER_S;
    }
    return status;
}
#endif

bool fx_linux_clock_call(long number, const long *arguments, long *result)
{
    switch (number) {
#if defined(SYS_clock_gettime64)
    case SYS_clock_gettime64:
        *result = tell_wide_time((int)arguments[0], (int64_t *)arguments[1]);
        return true;
#endif
    case SYS_clock_gettime:
        *result = tell_time((int)arguments[0], (fx_kernel_time *)arguments[1], 1);
        return true;
    case SYS_gettimeofday:
        *result = arguments[1] == 0 ? 0 : FX_KERNEL(SYS_gettimeofday, 0, arguments[1]);
        if (*result == 0 && arguments[0] != 0) {
            *result = tell_time(CLOCK_REALTIME, (fx_kernel_time *)arguments[0], 1000);
        }
        return true;
    case SYS_getrusage:
        *result = fx_linux_usage((int)arguments[0], (fx_kernel_usage *)arguments[1]);
        return true;
    case SYS_times:
        *result = fx_linux_times((long *)arguments[0]);
        return true;
    default:
        return false;
    }
}

#endif
