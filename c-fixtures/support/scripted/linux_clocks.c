#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE
#endif
#include "linux_clocks.h"

#if defined(__linux__)

#include <errno.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* A negative clock id holds a thread or process number, inverted, above these bits. */
enum { CLOCK_KIND_MASK = 3, CLOCK_KIND_USER = 1, CLOCK_OF_THREAD = 4, CLOCK_ID_SHIFT = 3 };

/* Asks the kernel, because a static link leaves no other function to forward to. */
#define KERNEL(...) (syscall(__VA_ARGS__) == 0 ? 0 : -errno)

bool fx_routes_exist(void)
{
    return true;
}

uint64_t fx_routes_thread_key(void)
{
    return (uint64_t)syscall(SYS_gettid);
}

static long real_clock(int clock, int64_t *time_ns)
{
    int64_t parts[2] = {0, 0};
#if defined(SYS_clock_gettime64)
    const long status = KERNEL(SYS_clock_gettime64, clock, parts);
#else
    const long status = KERNEL(SYS_clock_gettime, clock, parts);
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
    const long status = KERNEL(SYS_getrusage, who, usage);
    if (status == 0 && who != RUSAGE_CHILDREN) {
        const fx_cpu added = fx_script_pretended(who == RUSAGE_SELF ? FX_WHOLE_PROCESS : FX_CALLING_THREAD);
        add_microseconds(&usage->user, added.user_ns);
        add_microseconds(&usage->system, added.system_ns);
    }
    return status;
}

#endif
