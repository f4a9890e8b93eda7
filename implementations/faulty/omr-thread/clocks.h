/* Linux's clocks, for wrappers that read one themselves. */
#ifndef TICKPROOF_FAULTY_OMR_CLOCKS_H
#define TICKPROOF_FAULTY_OMR_CLOCKS_H

#include "../fault.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <thread_api.h>
#include <time.h>
#include <unistd.h>

enum { NS_PER_S = 1000000000 };

typedef struct {
    int64_t user, system;
} times_ns;

static inline int64_t clock_ns(clockid_t clock)
{
    struct timespec now = {0, 0};
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * NS_PER_S + now.tv_nsec;
}

static inline times_ns usage_ns(int who)
{
    struct rusage usage = {0};
    getrusage(who, &usage);
    return (times_ns){(int64_t)usage.ru_utime.tv_sec * NS_PER_S + usage.ru_utime.tv_usec * 1000,
                      (int64_t)usage.ru_stime.tv_sec * NS_PER_S + usage.ru_stime.tv_usec * 1000};
}

/* Reads a `stat` file of /proc. The user and system times are its 14th and 15th fields. */
/* The thread's name may hold brackets and line ends. */
static inline bool stat_line_ns(const char *text, times_ns *times)
{
    long long user, system;
    const char *after_name = strrchr(text, ')');
    if (after_name == NULL
        || sscanf(after_name, ") %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %lld %lld", &user, &system) != 2) {
        return false;
    }
    const int64_t tick = NS_PER_S / sysconf(_SC_CLK_TCK);
    *times = (times_ns){user * tick, system * tick};
    return true;
}

static inline bool proc_ns(const char *path, times_ns *times)
{
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        return false;
    }
    char text[1024] = "";
    const size_t size = fread(text, 1, sizeof text - 1, file);
    fclose(file);
    return size > 0 && stat_line_ns(text, times);
}

static inline bool proc_thread_ns(omrthread_t thread, times_ns *times)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%lu/stat", (unsigned long)omrthread_get_osId(thread));
    return proc_ns(path, times);
}

/* What a Linux port that supported user time would answer. */
static inline times_ns thread_ns(omrthread_t thread)
{
    times_ns times = {-1, 0};
    if (thread == omrthread_self()) {
        return usage_ns(RUSAGE_THREAD);
    }
    proc_thread_ns(thread, &times);
    return times;
}

#endif
