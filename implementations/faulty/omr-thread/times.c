/* Makes one mistake in the time function named by `function`, in the `part` of it if one is named. */
#include "clocks.h"

#include <fcntl.h>
#include <pthread.h>

#include "narrow.h"

static int64_t loaded_at_ns;
static __thread times_ns at_attach;

__attribute__((constructor)) static void note_start(void)
{
    loaded_at_ns = clock_ns(CLOCK_MONOTONIC);
}

intptr_t omrthread_attach(omrthread_t *handle)
{
    at_attach = usage_ns(RUSAGE_THREAD);
    return REAL(omrthread_attach)(handle);
}

static times_ns plus(times_ns left, times_ns right, int sign)
{
    return (times_ns){left.user + sign * right.user, left.system + sign * right.system};
}

/* Keeps time from running backwards, but with one record for all threads. */
static times_ns highest_so_far(times_ns now)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static times_ns highest;
    pthread_mutex_lock(&lock);
    now = highest = now.user + now.system > highest.user + highest.system ? now : highest;
    pthread_mutex_unlock(&lock);
    return now;
}

static times_ns from_wrong_source(times_ns right)
{
    static __thread times_ns first, previous;
    static __thread int64_t calls;
    const times_ns last = previous;
    previous = right;
    first = calls++ == 0 ? right : first;
    return FAULT_IS("swapped")         ? (times_ns){right.system, right.user}
           : FAULT_IS("all_user")      ? (times_ns){right.user + right.system, 0}
           : FAULT_IS("no_system")     ? (times_ns){usage_ns(RUSAGE_THREAD).user, 0}
           : FAULT_IS("process_wide")  ? usage_ns(RUSAGE_SELF)
           : FAULT_IS("callers")       ? usage_ns(RUSAGE_THREAD)
           : FAULT_IS("with_children") ? plus(right, usage_ns(RUSAGE_CHILDREN), 1)
           : FAULT_IS("wall_clock")    ? (times_ns){clock_ns(CLOCK_MONOTONIC) - loaded_at_ns, 0}
           : FAULT_IS("since_attach")  ? plus(right, at_attach, -1)
           : FAULT_IS("since_last")    ? plus(right, last, -1)
           : FAULT_IS("cached")        ? first
           : FAULT_IS("shared")        ? highest_so_far(right)
           : FAULT_IS("dips") && calls % FAULT_NUMBER("period") == 0 ? plus(last, (times_ns){1000, 0}, -1)
                                                                     : right;
}

static times_ns spoil(const char *function, times_ns right)
{
    if (!FAULT_HAS("function", function)) {
        return right;
    }
    if (FAULT_IS("leaks_memory")) {
        leak();
    }
    if (FAULT_IS("leaks_descriptor")) {
        open("/proc/self/stat", O_RDONLY);
    }
    const times_ns wrong = from_wrong_source(right);
    return (times_ns){FAULT_HAS("part", "system") ? right.user : damage(wrong.user, NS_PER_S),
                      FAULT_HAS("part", "user") ? right.system : damage(wrong.system, NS_PER_S)};
}

static int64_t spoil_total(const char *function, int64_t right)
{
    if (right < 0) {
        return FAULT_HAS("function", function) && FAULT_IS("wrong_failure") ? FAULT_NUMBER("code") : right;
    }
    const times_ns wrong = spoil(function, (times_ns){right, 0});
    return wrong.user + wrong.system;
}

static intptr_t spoil_outcome(const char *function, intptr_t status, void *output, size_t size)
{
    if (!FAULT_HAS("function", function) || output == NULL) {
        return status;
    }
    if (FAULT_IS("writes_beside")) {
        ((char *)output)[FAULT_HAS("side", "before") ? -1 : (ptrdiff_t)size] = 0;
    }
    if (status != 0 && (FAULT_IS("clears_on_failure") || (FAULT_IS("wrong_failure") && FAULT_NUMBER("code") == 0))) {
        memset(output, 0, size);
    }
    return status != 0 && FAULT_IS("wrong_failure") ? FAULT_NUMBER("code") : status;
}

intptr_t omrthread_get_thread_times(omrthread_thread_time_t *times)
{
    const intptr_t status = REAL(omrthread_get_thread_times)(times);
    if (status == 0) {
        const times_ns wrong = spoil("thread_times", (times_ns){times->userTime, times->sysTime});
        *times = (omrthread_thread_time_t){.userTime = wrong.user, .sysTime = wrong.system};
    }
    return spoil_outcome("thread_times", status, times, sizeof *times);
}

intptr_t omrthread_get_process_times(omrthread_process_time_t *times)
{
    if (times == NULL && FAULT_IS("null_code")) {
        return FAULT_NUMBER("code");
    }
    const intptr_t status = REAL(omrthread_get_process_times)(times);
    if (status == 0) {
        const times_ns wrong = spoil("process_times", (times_ns){times->_userTime, times->_systemTime});
        *times = (omrthread_process_time_t){._userTime = wrong.user, ._systemTime = wrong.system};
    }
    return spoil_outcome("process_times", status, times, sizeof *times);
}

static __thread bool errno_is_lost;

intptr_t omrthread_get_cpu_time_ex(omrthread_t thread, int64_t *time)
{
    const intptr_t status = REAL(omrthread_get_cpu_time_ex)(thread, time);
    if (status == 0) {
        *time = spoil_total("cpu_time_ex", *time);
    }
    errno_is_lost = FAULT_IS("errno_on_other_thread") && thread != omrthread_self();
    return spoil_outcome("cpu_time_ex", status, time, sizeof *time);
}

omrthread_os_errno_t omrthread_get_os_errno(void)
{
    return errno_is_lost ? J9THREAD_INVALID_OS_ERRNO : REAL(omrthread_get_os_errno)();
}

int64_t omrthread_get_cpu_time(omrthread_t thread)
{
    return spoil_total("cpu_time", REAL(omrthread_get_cpu_time)(thread));
}

int64_t omrthread_get_self_cpu_time(omrthread_t self)
{
    return spoil_total("self_cpu_time", REAL(omrthread_get_self_cpu_time)(self));
}

/* Linux refuses the last three. A fault in their values stands for a port that supports them. */
static bool is_ported(const char *function)
{
    return FAULT_HAS("function", function) && !FAULT_IS("wrong_failure");
}

int64_t omrthread_get_user_time(omrthread_t thread)
{
    return is_ported("user_time") ? spoil("user_time", thread_ns(thread)).user : spoil_total("user_time", -1);
}

int64_t omrthread_get_self_user_time(omrthread_t self)
{
    return is_ported("self_user_time") ? spoil("self_user_time", thread_ns(self)).user
                                       : spoil_total("self_user_time", -1);
}

int64_t omrthread_get_process_cpu_time(void)
{
    return spoil_total("process_cpu_time", is_ported("process_cpu_time") ? clock_ns(CLOCK_PROCESS_CPUTIME_ID) : -1);
}
