/* Reads thread and process times by a route of its own, rightly or with one mistake in the arithmetic. */
#include "../routes.h"
#include "clocks.h"

#include <fcntl.h>
#include <sys/uio.h>

static int64_t converted(int64_t time_ns)
{
    return FAULT_IS("wraps_at_32_bits")    ? (uint32_t)time_ns
           : FAULT_IS("wraps_after_a_day") ? time_ns % (INT64_C(86400) * NS_PER_S)
           : FAULT_IS("one_percent_fast")  ? time_ns + time_ns / 100
                                           : time_ns;
}

/* The trap leaves preadv alone, so this stands for any source that cannot be scripted. */
static bool unscripted_ns(const char *path, times_ns *times)
{
    char text[1024] = "";
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t size = preadv(file, &(struct iovec){text, sizeof text - 1}, 1, 0);
    close(file);
    return size > 0 && stat_line_ns(text, times);
}

static bool read_times(int who, times_ns *times)
{
    const char *path = who == RUSAGE_SELF ? "/proc/self/stat" : "/proc/thread-self/stat";
    struct rusage usage;
    if (FAULT_HAS("route", "proc") || FAULT_HAS("route", "unscripted")) {
        return (FAULT_HAS("route", "proc") ? proc_ns : unscripted_ns)(path, times);
    }
    if (!usage_by_route(who, &usage)) {
        return false;
    }
    *times = (times_ns){(int64_t)usage.ru_utime.tv_sec * NS_PER_S + usage.ru_utime.tv_usec * 1000,
                        (int64_t)usage.ru_stime.tv_sec * NS_PER_S + usage.ru_stime.tv_usec * 1000};
    return true;
}

intptr_t omrthread_get_thread_times(omrthread_thread_time_t *times)
{
    times_ns read;
    if (!read_times(RUSAGE_THREAD, &read)) {
        return -1;
    }
    *times = (omrthread_thread_time_t){.userTime = converted(read.user), .sysTime = converted(read.system)};
    return 0;
}

intptr_t omrthread_get_process_times(omrthread_process_time_t *times)
{
    times_ns read;
    if (times == NULL || !read_times(RUSAGE_SELF, &read)) {
        return times == NULL ? -1 : -2;
    }
    *times = (omrthread_process_time_t){._userTime = converted(read.user), ._systemTime = converted(read.system)};
    return 0;
}

int64_t omrthread_get_self_cpu_time(omrthread_t self)
{
    struct timespec now;
    (void)self;
    if (FAULT_HAS("route", "proc")) {
        long long run_ns = -1;
        FILE *file = fopen("/proc/thread-self/schedstat", "r");
        if (file != NULL) {
            (void)!fscanf(file, "%lld", &run_ns);
            fclose(file);
        }
        if (run_ns > 0) {
            return converted(run_ns);
        }
    }
    return clock_by_route(CLOCK_THREAD_CPUTIME_ID, &now) ? converted((int64_t)now.tv_sec * NS_PER_S + now.tv_nsec) : -1;
}
