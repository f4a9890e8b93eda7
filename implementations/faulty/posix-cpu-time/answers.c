/* Refusals, errors and statements about the clocks. */
#include "fault.h"

#include <posix_cpu_time.h>

#include <errno.h>
#include <stdio.h>

static int fail(int error)
{
    errno = error;
    return -1;
}

/* The variant that has only clock(): no other clock, no threads and no fork, and says so. */
static bool is_bare(void)
{
    return FAULT_IS("bare_system");
}

static bool is_cpu_clock(clockid_t id)
{
    return id < 0 || id == CLOCK_PROCESS_CPUTIME_ID || id == CLOCK_THREAD_CPUTIME_ID;
}

long sysconf(int name)
{
    return is_bare() && (name == _SC_CPUTIME || name == _SC_THREAD_CPUTIME) ? -1 : REAL(sysconf)(name);
}

int clock_gettime(clockid_t id, struct timespec *time)
{
    if (is_cpu_clock(id) && (is_bare() || (FAULT_IS("thread_clock_is_refused") && id == CLOCK_THREAD_CPUTIME_ID))) {
        return fail(EINVAL);
    }
    const int status = REAL(clock_gettime)(id, time);
    return status != 0 && FAULT_IS("any_clock_is_read") ? REAL(clock_gettime)(CLOCK_MONOTONIC, time) : status;
}

int clock_getres(clockid_t id, struct timespec *step)
{
    if (is_cpu_clock(id) && (is_bare() || FAULT_IS("no_resolution") || (FAULT_IS("null_is_refused") && step == NULL))) {
        return fail(EINVAL);
    }
    const int status = REAL(clock_getres)(id, step);
    if (status == 0 && step != NULL && FAULT_IS("stated")) {
        *step = (struct timespec){(time_t)FAULT_NUMBER("seconds"), 0};
    }
    return status;
}

int clock_getcpuclockid(pid_t process, clockid_t *id)
{
    if (is_bare() || (FAULT_IS("zero_is_no_process") && process == 0)) {
        return is_bare() ? ENOSYS : ESRCH;
    }
    const int error = REAL(clock_getcpuclockid)(FAULT_IS("any_process_is_the_caller") ? 0 : process, id);
    return error != 0 && FAULT_IS("error_is_in_errno") ? fail(error) : error;
}

int pthread_getcpuclockid(pthread_t thread, clockid_t *id)
{
    return is_bare() ? ENOENT : REAL(pthread_getcpuclockid)(FAULT_IS("any_thread_is_the_caller") ? pthread_self() : thread, id);
}

#if defined(__GLIBC__)
int getrusage(__rusage_who_t who, struct rusage *usage)
#else
int getrusage(int who, struct rusage *usage)
#endif
{
    if (is_bare() || (FAULT_IS("rusage_thread_is_refused") && who == RUSAGE_THREAD)) {
        return fail(is_bare() ? ENOSYS : EINVAL);
    }
    if (FAULT_IS("refuses_without_errno")) {
        return -1;
    }
    if (FAULT_IS("refuses_as_out_of_memory")) {
        return fail(ENOMEM);
    }
    const int status = REAL(getrusage)(who, usage);
    if (status != 0 && FAULT_IS("any_who_is_the_caller")) {
        return REAL(getrusage)(RUSAGE_SELF, usage);
    }
    return FAULT_IS("writes_and_refuses") ? fail(ENOSYS) : status;
}

clock_t times(struct tms *ticks)
{
    if (is_bare()) {
        return fail(ENOSYS);
    }
    const clock_t elapsed = REAL(times)(ticks);
    return FAULT_IS("times_returns_zero") ? 0 : FAULT_IS("times_returns_milliseconds") ? elapsed * 10 : elapsed;
}

FILE *fopen(const char *restrict path, const char *restrict mode)
{
    return REAL(fopen)(is_bare() && strncmp(path, "/proc/", strlen("/proc/")) == 0 ? "" : path, mode);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument)
{
    return is_bare() ? ENOSYS : REAL(pthread_create)(thread, attributes, body, argument);
}

pid_t fork(void)
{
    return is_bare() ? fail(ENOSYS) : REAL(fork)();
}
