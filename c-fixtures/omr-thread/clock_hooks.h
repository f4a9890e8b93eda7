/* Replaces the C library's clocks on Linux, so that a fixture can make days pass or a clock fail.
 * The witness reads the same clocks. A library may read others, so a fixture first checks that it follows.
 * Include this first: it needs a feature macro. */
#ifndef TICKPROOF_OMR_CLOCK_HOOKS_H
#define TICKPROOF_OMR_CLOCK_HOOKS_H

#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <time.h>

#include "fixture.h"
#include "fx_witness.h"

static struct {
    pthread_mutex_t lock;
    bool cpu_clocks_fail;
    int64_t cpu_clock_calls;
    int64_t monotonic_ns, date_ns;
    /* Runs once, in the next reading of the monotonic clock. */
    void (*interruption)(void);
    fx_cpu process;
    int thread_count;
    struct {
        long id;
        fx_cpu added;
    } threads[512];
} hooks = {.lock = PTHREAD_MUTEX_INITIALIZER};

#define WITH_HOOKS(statement) (pthread_mutex_lock(&hooks.lock), (void)(statement), pthread_mutex_unlock(&hooks.lock))

/* The hooks make the system calls themselves, so the C library's structures must be the kernel's. */
#if defined(__linux__) && (defined(__LP64__) || (defined(__GLIBC__) && __TIMESIZE == 32 && !defined(__USE_TIME_BITS64)))

#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

enum { HOOKS_INSTALLED = 1 };
/* A negative clock id holds a thread or process number, inverted, above these bits. */
enum { CLOCK_KIND_MASK = 3, CLOCK_KIND_USER = 1, CLOCK_OF_THREAD = 4, CLOCK_ID_SHIFT = 3 };
enum { WHOLE_PROCESS = -1, CALLING_THREAD = 0 };

/* The caller holds the lock. */
static fx_cpu *added_to(long id)
{
    if (id == WHOLE_PROCESS) {
        return &hooks.process;
    }
    id = id == CALLING_THREAD ? syscall(SYS_gettid) : id;
    int i = 0;
    while (i < hooks.thread_count && hooks.threads[i].id != id) {
        i++;
    }
    if (i == sizeof hooks.threads / sizeof *hooks.threads) {
        fx_broken("the clock hooks are full", "too many threads");
    }
    hooks.thread_count += i == hooks.thread_count;
    hooks.threads[i].id = id;
    return &hooks.threads[i].added;
}

/* False if the clock is to fail. */
static bool consult_cpu_clock(long id, fx_cpu *added)
{
    pthread_mutex_lock(&hooks.lock);
    const bool fails = hooks.cpu_clocks_fail;
    hooks.cpu_clock_calls++;
    *added = *added_to(id);
    pthread_mutex_unlock(&hooks.lock);
    if (fails) {
        errno = EPERM;
    }
    return !fails;
}

static void shift_timespec(struct timespec *time, int64_t by_ns)
{
    const int64_t shifted_ns = (int64_t)time->tv_sec * 1000000000 + time->tv_nsec + by_ns;
    time->tv_sec = (time_t)(shifted_ns / 1000000000);
    time->tv_nsec = (long)(shifted_ns % 1000000000);
}

static void shift_timeval(struct timeval *time, int64_t by_ns)
{
    struct timespec finer = {.tv_sec = time->tv_sec, .tv_nsec = time->tv_usec * 1000};
    shift_timespec(&finer, by_ns);
    time->tv_sec = finer.tv_sec;
    time->tv_usec = finer.tv_nsec / 1000;
}

/* Named by label, because C libraries disagree on the prototypes. */
#define REPLACES(name) __asm__(name) __attribute__((visibility("default")))
int hooked_getrusage(int who, struct rusage *usage) REPLACES("getrusage");
int hooked_clock_gettime(clockid_t clock, struct timespec *time) REPLACES("clock_gettime");
int hooked_gettimeofday(struct timeval *time, void *zone) REPLACES("gettimeofday");

int hooked_getrusage(int who, struct rusage *usage)
{
    fx_cpu added = {0, 0, 0};
    if ((who != RUSAGE_CHILDREN && !consult_cpu_clock(who == RUSAGE_SELF ? WHOLE_PROCESS : CALLING_THREAD, &added))
        || syscall(SYS_getrusage, who, usage) != 0) {
        return -1;
    }
    shift_timeval(&usage->ru_utime, added.user_ns);
    shift_timeval(&usage->ru_stime, added.system_ns);
    return 0;
}

static int64_t consult_monotonic_clock(void)
{
    pthread_mutex_lock(&hooks.lock);
    void (*const interruption)(void) = hooks.interruption;
    const int64_t added_ns = hooks.monotonic_ns;
    hooks.interruption = NULL;
    pthread_mutex_unlock(&hooks.lock);
    if (interruption != NULL) {
        interruption();
    }
    return added_ns;
}

int hooked_clock_gettime(clockid_t clock, struct timespec *time)
{
    int64_t added_ns;
    if (clock < 0 || clock == CLOCK_THREAD_CPUTIME_ID || clock == CLOCK_PROCESS_CPUTIME_ID) {
        const long named = clock & CLOCK_OF_THREAD ? ~(clock >> CLOCK_ID_SHIFT) : WHOLE_PROCESS;
        fx_cpu added;
        if (!consult_cpu_clock(clock < 0                          ? named
                               : clock == CLOCK_THREAD_CPUTIME_ID ? CALLING_THREAD
                                                                  : WHOLE_PROCESS,
                               &added)) {
            return -1;
        }
        added_ns = clock < 0 && (clock & CLOCK_KIND_MASK) == CLOCK_KIND_USER ? added.user_ns : added.total_ns;
    } else if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE) {
        WITH_HOOKS(added_ns = hooks.date_ns);
    } else {
        added_ns = consult_monotonic_clock();
    }
    if (syscall(SYS_clock_gettime, clock, time) != 0) {
        return -1;
    }
    shift_timespec(time, added_ns);
    return 0;
}

int hooked_gettimeofday(struct timeval *time, void *zone)
{
    const int status = (int)syscall(SYS_gettimeofday, time, zone);
    if (status == 0 && time != NULL) {
        WITH_HOOKS(shift_timeval(time, hooks.date_ns));
    }
    return status;
}

/* Charges the calling thread and the process with time that never passed. */
static inline void pretend_to_work(int64_t user_ns, int64_t system_ns)
{
    pthread_mutex_lock(&hooks.lock);
    fx_cpu *const charged[] = {added_to(CALLING_THREAD), added_to(WHOLE_PROCESS)};
    for (int i = 0; i < 2; i++) {
        charged[i]->user_ns += user_ns;
        charged[i]->system_ns += system_ns;
        charged[i]->total_ns += user_ns + system_ns;
    }
    pthread_mutex_unlock(&hooks.lock);
}

#else

enum { HOOKS_INSTALLED = 0 };

static inline void demand_hooks(void);

static inline void pretend_to_work(int64_t user_ns, int64_t system_ns)
{
    (void)user_ns;
    (void)system_ns;
    demand_hooks();
}

#endif

static inline void demand_hooks(void)
{
    if (!HOOKS_INSTALLED) {
        fx_skip("the C library's clocks cannot be replaced on this system");
    }
}

#endif
