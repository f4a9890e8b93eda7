/* POSIX lets a wait on a condition variable end for no reason. Here every other one does. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <limits.h>
#include <time.h>

#include "kinds.h"

#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 30)

/* Weak, so that an implementation given as source may bring a definition of its own. */
#define WAIT_STAND_IN __attribute__((weak, visibility("default")))

static volatile bool wakes_spuriously;

static int wait_or_wake(pthread_cond_t *condition, pthread_mutex_t *lock, clockid_t clock, const struct timespec *deadline)
{
    static _Thread_local unsigned waits;
    if (wakes_spuriously && waits++ % 2 == 0) {
        pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &(struct timespec){0, 0});
        return 0;
    }
    return pthread_cond_clockwait(condition, lock, clock, deadline);
}

WAIT_STAND_IN int pthread_cond_wait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict lock)
{
    return wait_or_wake(condition, lock, CLOCK_MONOTONIC, &(struct timespec){.tv_sec = INT_MAX});
}

WAIT_STAND_IN int pthread_cond_timedwait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict lock,
                                         const struct timespec *restrict deadline)
{
    /* No call tells a variable's clock. glibc keeps it in this bit. */
    enum { IS_MONOTONIC = 2 };
    const bool is_monotonic = __atomic_load_n(&condition->__data.__wrefs, __ATOMIC_RELAXED) & IS_MONOTONIC;
    return wait_or_wake(condition, lock, is_monotonic ? CLOCK_MONOTONIC : CLOCK_REALTIME, deadline);
}

void fx_with_spurious_wakeups(void (*body)(void))
{
    wakes_spuriously = true;
    body();
}

#else

void fx_with_spurious_wakeups(void (*body)(void))
{
    (void)body;
    fx_skip("only glibc's waits can be ended from outside");
}

#endif
