/* The program's own definitions, which take the place of the C library's. */
#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE
#endif
#include "linux_clocks.h"

#if defined(__linux__)

#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

/* Weak, so that an implementation given as source may bring a definition of its own. */
#define STAND_IN __attribute__((weak, visibility("default")))

static long with_errno(long answer)
{
    if (answer < 0 && answer > -4096) {
        errno = (int)-answer;
        return -1;
    }
    return answer;
}

STAND_IN int clock_gettime(clockid_t clock, struct timespec *now)
{
    int64_t time_ns;
    const long status = fx_linux_clock(clock, &time_ns);
    if (status == 0) {
        *now = (struct timespec){.tv_sec = (time_t)(time_ns / FX_NS_PER_S), .tv_nsec = (long)(time_ns % FX_NS_PER_S)};
    }
    return (int)with_errno(status);
}

STAND_IN int timespec_get(struct timespec *now, int base)
{
    return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, now) == 0 ? base : 0;
}

#if defined(__GLIBC__) && __GLIBC__ == 2 && __GLIBC_MINOR__ < 31
typedef struct timezone time_zone;
#else
typedef void time_zone;
#endif

STAND_IN int gettimeofday(struct timeval *restrict now, time_zone *restrict zone)
{
    int64_t time_ns;
    const long status = fx_linux_clock(CLOCK_REALTIME, &time_ns);
    if (zone != NULL) {
        *(struct timezone *)zone = (struct timezone){0, 0};
    }
    *now = (struct timeval){.tv_sec = (time_t)(time_ns / FX_NS_PER_S), .tv_usec = time_ns % FX_NS_PER_S / 1000};
    return (int)with_errno(status);
}

#if defined(__GLIBC__)
typedef __rusage_who_t usage_subject;
#else
typedef int usage_subject;
#endif

STAND_IN int getrusage(usage_subject who, struct rusage *usage)
{
    fx_kernel_usage told;
    const long status = fx_linux_usage(who, &told);
    if (status == 0) {
        usage->ru_utime = (struct timeval){.tv_sec = told.user.seconds, .tv_usec = told.user.fraction};
        usage->ru_stime = (struct timeval){.tv_sec = told.system.seconds, .tv_usec = told.system.fraction};
        memcpy((char *)usage + offsetof(struct rusage, ru_maxrss), told.counts, sizeof told.counts);
    }
    return (int)with_errno(status);
}

static int64_t time_or_none_ns(clockid_t clock)
{
    int64_t time_ns;
    return with_errno(fx_linux_clock(clock, &time_ns)) == 0 ? time_ns : -FX_NS_PER_S;
}

STAND_IN time_t time(time_t *copy)
{
    const time_t now = (time_t)(time_or_none_ns(CLOCK_REALTIME) / FX_NS_PER_S);
    if (copy != NULL) {
        *copy = now;
    }
    return now;
}

STAND_IN clock_t clock(void)
{
    const int64_t spent_ns = time_or_none_ns(CLOCK_PROCESS_CPUTIME_ID);
    return (clock_t)(spent_ns < 0 ? -1 : spent_ns / (FX_NS_PER_S / CLOCKS_PER_SEC));
}

STAND_IN clock_t times(struct tms *spent)
{
    return fx_linux_times((long *)spent);
}

#if defined(FX_OWN_SYSTEM_CALLS)
/* Like the C library's, it takes six arguments however many were given. */
STAND_IN __attribute__((no_sanitize_address)) long syscall(long number, ...)
{
    long arguments[FX_SYSTEM_CALL_ARGUMENTS], result;
    va_list given;
    va_start(given, number);
    for (int i = 0; i < FX_SYSTEM_CALL_ARGUMENTS; i++) {
        arguments[i] = va_arg(given, long);
    }
    va_end(given);
    return with_errno(fx_linux_clock_call(number, arguments, &result) ? result : fx_kernel(number, arguments));
}
#endif

#endif
