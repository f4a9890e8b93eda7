#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "clock.h"

#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#if defined(__linux__)
#include <sys/syscall.h>
#endif

#include "fixture.h"
#include "real_mpi.h"

#if defined(_WIN32)
#define STAND_IN __declspec(dllexport)
#else
/* Weak, so that an implementation given as source may bring a definition of its own. */
#define STAND_IN __attribute__((weak, visibility("default")))
#endif

#define NS_PER_S INT64_C(1000000000)

static _Thread_local bool held[FX_CLOCK_COUNT];
static _Thread_local int64_t held_ns[FX_CLOCK_COUNT];
static _Thread_local int64_t reads;

void fx_clock_set(fx_clock clock, int64_t time_ns)
{
    held[clock] = true;
    held_ns[clock] = time_ns;
}

int64_t fx_clock_reads(void)
{
    return reads;
}

STAND_IN double MPI_Wtime(void)
{
    if (held[FX_MPI_CLOCK]) {
        reads++;
        return (double)(held_ns[FX_MPI_CLOCK] / NS_PER_S) + (double)(held_ns[FX_MPI_CLOCK] % NS_PER_S) / 1e9;
    }
    return fx_mpi_is_running() ? fx_mpi_wtime() : (double)fx_real_steady_ns() / 1e9;
}

#if defined(__linux__)

/* Asks the kernel, because a static link leaves no other clock_gettime to forward to. */
static int real_clock_gettime(clockid_t id, struct timespec *now)
{
#if defined(SYS_clock_gettime64)
    int64_t wide[2] = {0, 0};
    const int status = (int)syscall(SYS_clock_gettime64, id, wide);
    *now = (struct timespec){.tv_sec = (time_t)wide[0], .tv_nsec = (long)wide[1]};
    return status;
#else
    return (int)syscall(SYS_clock_gettime, id, now);
#endif
}

static int scripted_clock_gettime(clockid_t id, struct timespec *now)
{
    /* CPU clocks stay real, so a library that measures CPU time does not pass by accident. */
    const bool counts_cpu = id < 0 || id == CLOCK_PROCESS_CPUTIME_ID || id == CLOCK_THREAD_CPUTIME_ID;
    if (!held[FX_SYSTEM_CLOCK] || counts_cpu) {
        return real_clock_gettime(id, now);
    }
    reads++;
    now->tv_sec = (time_t)(held_ns[FX_SYSTEM_CLOCK] / NS_PER_S);
    now->tv_nsec = (long)(held_ns[FX_SYSTEM_CLOCK] % NS_PER_S);
    return 0;
}

STAND_IN int clock_gettime(clockid_t id, struct timespec *now)
{
    return scripted_clock_gettime(id, now);
}

STAND_IN int timespec_get(struct timespec *now, int base)
{
    return base == TIME_UTC && scripted_clock_gettime(CLOCK_REALTIME, now) == 0 ? base : 0;
}

#if defined(__GLIBC__) && __GLIBC__ == 2 && __GLIBC_MINOR__ < 31
typedef struct timezone time_zone;
#else
typedef void time_zone;
#endif

STAND_IN int gettimeofday(struct timeval *restrict now, time_zone *restrict zone)
{
    struct timespec fine;
    const int status = scripted_clock_gettime(CLOCK_REALTIME, &fine);
    (void)zone;
    now->tv_sec = fine.tv_sec;
    now->tv_usec = fine.tv_nsec / 1000;
    return status;
}

#else

/* Elsewhere a program cannot count on replacing the C library's functions for a shared library. */
#define real_clock_gettime clock_gettime

#endif

static int64_t real_ns(clockid_t id)
{
    struct timespec now;
    if (real_clock_gettime(id, &now) != 0) {
        fx_inconclusive("the system refused to tell the time");
    }
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

int64_t fx_real_steady_ns(void)
{
    return real_ns(CLOCK_MONOTONIC);
}

int64_t fx_real_calendar_ns(void)
{
    return real_ns(CLOCK_REALTIME);
}

void fx_real_sleep_ns(int64_t duration_ns)
{
    const int64_t deadline = fx_real_steady_ns() + duration_ns;
    for (int64_t left; (left = deadline - fx_real_steady_ns()) > 0;) {
        const struct timespec pause = {.tv_sec = (time_t)(left / NS_PER_S), .tv_nsec = (long)(left % NS_PER_S)};
        nanosleep(&pause, NULL);
    }
}
