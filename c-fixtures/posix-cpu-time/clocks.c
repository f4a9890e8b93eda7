#include "clock_ids.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { NS_PER_S = 1000000000, US_PER_S = 1000000 };

/* For a call that was made with errno at 0, and has to fail with -1. */
static int failure(int64_t status)
{
    return status == -1 && errno > 0 ? errno : FAILED_WITHOUT_ERROR;
}

static int64_t scaled_ns(int64_t count, int64_t per_second)
{
    per_second = per_second > 0 ? per_second : 1;
    /* Unsigned, so that a wild reading wraps instead of trapping. */
    return (int64_t)((uint64_t)(count / per_second) * NS_PER_S + (uint64_t)(count % per_second * NS_PER_S / per_second));
}

static int64_t sum(int64_t one, int64_t other)
{
    return (int64_t)((uint64_t)one + (uint64_t)other);
}

static int set_parts(cpu_reading *reading, int64_t user_ns, int64_t system_ns)
{
    reading->user_ns = user_ns;
    reading->system_ns = system_ns;
    reading->total_ns = sum(user_ns, system_ns);
    reading->is_malformed |= user_ns < 0 || system_ns < 0;
    return 0;
}

static int set_ticks(cpu_reading *reading, int64_t user, int64_t system)
{
    return set_parts(reading, scaled_ns(user, sysconf(_SC_CLK_TCK)), scaled_ns(system, sysconf(_SC_CLK_TCK)));
}

int64_t posix_timespec_ns(struct timespec time)
{
    return sum(scaled_ns(time.tv_sec, 1), time.tv_nsec);
}

int posix_id_of_process(pid_t process, clockid_t *id)
{
#if HAS_CLOCK_GETCPUCLOCKID
    if (fx_provides("clock_getcpuclockid")) {
        return clock_getcpuclockid(process, id);
    }
#endif
    (void)process, (void)id;
    return ENOSYS;
}

int posix_id_of_thread(pthread_t thread, clockid_t *id)
{
#if HAS_PTHREAD_GETCPUCLOCKID
    if (fx_provides("pthread_getcpuclockid")) {
        return pthread_getcpuclockid(thread, id);
    }
#endif
    (void)thread, (void)id;
    return ENOSYS;
}

int posix_id_named(const char *name, clockid_t *id)
{
#if defined(CLOCK_PROCESS_CPUTIME_ID)
    if (strcmp(name, "process_clock") == 0) {
        *id = CLOCK_PROCESS_CPUTIME_ID;
        return 0;
    }
#endif
#if defined(CLOCK_THREAD_CPUTIME_ID)
    if (strcmp(name, "thread_clock") == 0) {
        *id = CLOCK_THREAD_CPUTIME_ID;
        return 0;
    }
#endif
#if HAS_PTHREAD_GETCPUCLOCKID
    if (strcmp(name, "thread_id") == 0) {
        return posix_id_of_thread(pthread_self(), id);
    }
#endif
    return strcmp(name, "process_id") == 0 ? posix_id_of_process(0, id) : ENOSYS;
}

int posix_read_id(clockid_t id, cpu_reading *reading)
{
    struct timespec time;
    FX_POISON(time);
    errno = 0;
    const int status = clock_gettime(id, &time);
    if (status != 0) {
        reading->wrote_on_failure = !FX_IS_POISON(time);
        return failure(status);
    }
    reading->total_ns = posix_timespec_ns(time);
    reading->is_malformed = time.tv_sec < 0 || time.tv_nsec < 0 || time.tv_nsec >= NS_PER_S;
    return 0;
}

static int read_named(const char *name, cpu_reading *reading)
{
    clockid_t id;
    const int error = posix_id_named(name, &id);
    return error != 0 ? error : posix_read_id(id, reading);
}

static int64_t timeval_ns(struct timeval time, cpu_reading *reading)
{
    reading->is_malformed |= time.tv_usec < 0 || time.tv_usec >= US_PER_S;
    return sum(scaled_ns(time.tv_sec, 1), scaled_ns(time.tv_usec, US_PER_S));
}

static int read_usage(int who, cpu_reading *reading)
{
    struct rusage usage;
    FX_POISON(usage);
    errno = 0;
    const int status = fx_provides("getrusage") ? getrusage(who, &usage) : (errno = ENOSYS, -1);
    if (status != 0) {
        reading->wrote_on_failure = !FX_IS_POISON(usage);
        return failure(status);
    }
    const int64_t user_ns = timeval_ns(usage.ru_utime, reading);
    return set_parts(reading, user_ns, timeval_ns(usage.ru_stime, reading));
}

static int read_tms(cpu_scope scope, cpu_reading *reading)
{
    struct tms ticks;
    FX_POISON(ticks);
    errno = 0;
    const clock_t elapsed = fx_provides("times") ? times(&ticks) : (errno = ENOSYS, (clock_t)-1);
    /* The elapsed time may wrap through -1. */
    if (elapsed == (clock_t)-1 && (errno != 0 || FX_IS_POISON(ticks))) {
        reading->wrote_on_failure = !FX_IS_POISON(ticks);
        return failure(-1);
    }
    return scope == OF_CHILDREN ? set_ticks(reading, (int64_t)ticks.tms_cutime, (int64_t)ticks.tms_cstime)
                                : set_ticks(reading, (int64_t)ticks.tms_utime, (int64_t)ticks.tms_stime);
}

static int read_clock(cpu_reading *reading)
{
    const clock_t used = clock();
    reading->total_ns = scaled_ns((int64_t)used, CLOCKS_PER_SEC);
    /* C gives this failure no error number. */
    return used == (clock_t)-1 ? ENOSYS : 0;
}

static int read_stat(const char *path, cpu_scope scope, cpu_reading *reading)
{
#if defined(__linux__)
    char line[2048] = {0};
    long long ticks[4];
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        return errno;
    }
    const size_t size = fread(line, 1, sizeof line - 1, file);
    fclose(file);
    /* The second field is the program's name, which may hold anything. The times are fields 14 to 17. */
    const char *rest = size == 0 ? NULL : strrchr(line, ')');
    const char *fields = ") %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %lld %lld %lld %lld";
    if (rest == NULL || sscanf(rest, fields, &ticks[0], &ticks[1], &ticks[2], &ticks[3]) != 4) {
        return FAILED_WITHOUT_ERROR;
    }
    return scope == OF_CHILDREN ? set_ticks(reading, ticks[2], ticks[3]) : set_ticks(reading, ticks[0], ticks[1]);
#else
    (void)path, (void)scope, (void)reading;
    return ENOSYS;
#endif
}

#define READER(name, call) static int read_##name(cpu_reading *reading) { return call; }
READER(process_clock, read_named("process_clock", reading))
READER(process_id, read_named("process_id", reading))
READER(thread_clock, read_named("thread_clock", reading))
READER(thread_id, read_named("thread_id", reading))
READER(rusage_self, read_usage(RUSAGE_SELF, reading))
READER(rusage_children, read_usage(RUSAGE_CHILDREN, reading))
#if defined(RUSAGE_THREAD)
READER(rusage_thread, read_usage(RUSAGE_THREAD, reading))
#else
READER(rusage_thread, ((void)reading, ENOSYS))
#endif
READER(times, read_tms(OF_PROCESS, reading))
READER(times_children, read_tms(OF_CHILDREN, reading))
READER(proc_self, read_stat("/proc/self/stat", OF_PROCESS, reading))
READER(proc_children, read_stat("/proc/self/stat", OF_CHILDREN, reading))
READER(proc_thread, read_stat("/proc/thread-self/stat", OF_THREAD, reading))

const cpu_clock cpu_clocks[] = {
    {"process_clock", OF_PROCESS, read_process_clock, false},
    {"rusage_self", OF_PROCESS, read_rusage_self, false},
    {"process_id", OF_PROCESS, read_process_id, false},
    {"clock", OF_PROCESS, read_clock, false},
    {"times", OF_PROCESS, read_times, false},
    {"proc_self", OF_PROCESS, read_proc_self, false},
    {"thread_clock", OF_THREAD, read_thread_clock, false},
    {"thread_id", OF_THREAD, read_thread_id, false},
    {"rusage_thread", OF_THREAD, read_rusage_thread, false},
    {"proc_thread", OF_THREAD, read_proc_thread, false},
    {"rusage_children", OF_CHILDREN, read_rusage_children, false},
    {"times_children", OF_CHILDREN, read_times_children, false},
    {"proc_children", OF_CHILDREN, read_proc_children, false},
    {0},
};
