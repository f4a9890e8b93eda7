/* Preloaded, this makes the system's CPU clocks wrong in the way that MISTAKE names. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static bool makes(const char *mistake)
{
    const char *chosen = getenv("MISTAKE");
    return chosen != NULL && strcmp(chosen, mistake) == 0;
}

static void multiply(struct timeval *time, long long factor)
{
    const long long microseconds = factor * (time->tv_sec * 1000000LL + time->tv_usec);
    *time = (struct timeval){microseconds / 1000000, microseconds % 1000000};
}

int clock_gettime(clockid_t id, struct timespec *time)
{
    const bool gives_real_time = id == CLOCK_THREAD_CPUTIME_ID && makes("real_time");
    return (int)syscall(SYS_clock_gettime, gives_real_time ? CLOCK_MONOTONIC : id, time);
}

#if defined(__GLIBC__)
int getrusage(__rusage_who_t who, struct rusage *usage)
#else
int getrusage(int who, struct rusage *usage)
#endif
{
    if (who == RUSAGE_THREAD && makes("refused")) {
        errno = EINVAL;
        return -1;
    }
    if (syscall(SYS_getrusage, who, usage) != 0) {
        return -1;
    }
    const long long factor = makes("frozen") ? 0 : who == RUSAGE_SELF && makes("twice") ? 2 : 1;
    multiply(&usage->ru_utime, factor);
    multiply(&usage->ru_stime, factor);
    return 0;
}
