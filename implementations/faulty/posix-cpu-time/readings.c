/* Stands in front of every interface, and changes the readings of those that the setting `clocks` names (default: all). */
#include "fault.h"

#include <posix_cpu_time.h>

#include <stdio.h>

enum { NS_PER_S = 1000000000, NS_PER_MS = 1000000 };
typedef enum { THREAD, PROCESS, CHILDREN, ANOTHER } scope;
typedef struct {
    int64_t user, system;
} spent;

static _Atomic int64_t of_ended_threads, inherited, inherited_children;

static int64_t true_ns(clockid_t id)
{
    struct timespec time;
    return REAL(clock_gettime)(id, &time) == 0 ? (int64_t)time.tv_sec * NS_PER_S + time.tv_nsec : 0;
}

static int64_t timeval_ns(struct timeval time)
{
    return (int64_t)time.tv_sec * NS_PER_S + (int64_t)time.tv_usec * 1000;
}

static spent true_usage(int who)
{
    struct rusage usage = {0};
    REAL(getrusage)(who, &usage);
    return (spent){timeval_ns(usage.ru_utime), timeval_ns(usage.ru_stime)};
}

static spent all_user(int64_t total)
{
    return (spent){total, 0};
}

static spent plus(spent time, int64_t more)
{
    return (spent){time.user + more, time.system};
}

static int64_t total_of(spent time)
{
    return time.user + time.system;
}

static int64_t age(scope of)
{
    static int64_t process_born;
    static __thread int64_t thread_born;
    int64_t *born = of == THREAD ? &thread_born : &process_born;
    if (*born == 0) {
        *born = true_ns(CLOCK_MONOTONIC) - true_ns(of == THREAD ? CLOCK_THREAD_CPUTIME_ID : CLOCK_PROCESS_CPUTIME_ID);
    }
    return true_ns(CLOCK_MONOTONIC) - *born;
}

static bool is_chosen(const char *name)
{
    char wanted[256], one[64];
    snprintf(wanted, sizeof wanted, ",%s,", FAULT_TEXT("clocks"));
    snprintf(one, sizeof one, ",%s,", name);
    return strcmp(wanted, ",,") == 0 || strstr(wanted, one) != NULL;
}

static spent with_wrong_value(scope of, spent time)
{
    static __thread int64_t readings;
    const int64_t step = FAULT_NUMBER("step_ns"), total = total_of(time);
    if (FAULT_IS("scaled")) {
        const int64_t times = FAULT_NUMBER("times"), over = FAULT_NUMBER("over");
        return (spent){time.user * times / over, time.system * times / over};
    }
    if (FAULT_IS("shifting_split")) {
        const int64_t moved = readings++ % 2 * (time.user / 2);
        return (spent){time.user - moved, time.system + moved};
    }
    return FAULT_IS("age")             ? all_user(age(of))
           : FAULT_IS("uptime")        ? all_user(true_ns(CLOCK_MONOTONIC))
           : FAULT_IS("constant")      ? (spent){FAULT_NUMBER("ns"), FAULT_NUMBER("ns")}
           : FAULT_IS("offset")        ? plus(time, FAULT_NUMBER("ns"))
           : FAULT_IS("stepped")       ? (spent){time.user / step * step, time.system / step * step}
           : FAULT_IS("jitter")        ? plus(time, readings++ % 64 == 0 ? NS_PER_MS : 0)
           : FAULT_IS("no_seconds")    ? all_user(total % NS_PER_S)
           : FAULT_IS("swapped")       ? (spent){time.system, time.user}
           : FAULT_IS("all_user")      ? all_user(total)
           : FAULT_IS("user_only")     ? all_user(true_usage(of == THREAD ? RUSAGE_THREAD : RUSAGE_SELF).user)
                                       : time;
}

static spent with_wrong_owner(scope of, spent time)
{
    const int64_t process = true_ns(CLOCK_PROCESS_CPUTIME_ID), thread = true_ns(CLOCK_THREAD_CPUTIME_ID);
    return FAULT_IS("the_process")      ? all_user(process)
           : FAULT_IS("the_caller")     ? all_user(thread)
           : FAULT_IS("others_twice")   ? plus(time, gettid() == getpid() && process - thread > NS_PER_MS ? process - thread : 0)
           : FAULT_IS("forgets_ended")  ? all_user(total_of(time) - of_ended_threads)
           : FAULT_IS("ended_twice")    ? plus(time, of_ended_threads)
           : FAULT_IS("with_children")  ? plus(time, total_of(true_usage(RUSAGE_CHILDREN)))
           : FAULT_IS("inherits")       ? plus(time, of == CHILDREN ? inherited_children : inherited)
                                        : time;
}

static spent changed(const char *name, scope of, spent time)
{
    return is_chosen(name) ? with_wrong_owner(of, with_wrong_value(of, time)) : time;
}

int clock_gettime(clockid_t id, struct timespec *time)
{
    const int status = REAL(clock_gettime)(id, time);
    if (status != 0 || (id >= 0 && id != CLOCK_PROCESS_CPUTIME_ID && id != CLOCK_THREAD_CPUTIME_ID)) {
        return status;
    }
    /* Linux keeps a kind in the low three bits of such an id, and the owner's number, inverted, above them. */
    const bool of_thread = id == CLOCK_THREAD_CPUTIME_ID || (id < 0 && (id & 4) != 0);
    const pid_t owner = id < 0 ? ~(id >> 3) : 0;
    const bool is_own = owner == 0 || owner == (of_thread ? gettid() : getpid());
    const char *name = !is_own  ? (of_thread ? "other_thread" : "other_process")
                       : id < 0 ? (of_thread ? "thread_id" : "process_id")
                                : (of_thread ? "thread_clock" : "process_clock");
    const spent truth = all_user((int64_t)time->tv_sec * NS_PER_S + time->tv_nsec);
    const int64_t total = total_of(changed(name, !is_own ? ANOTHER : of_thread ? THREAD : PROCESS, truth));
    const int64_t seconds = FAULT_IS("no_carry") ? 0 : total / NS_PER_S;
    *time = (struct timespec){(time_t)seconds, (long)(total - seconds * NS_PER_S)};
    return 0;
}

int clock_getres(clockid_t id, struct timespec *step)
{
    const int status = REAL(clock_getres)(id, step);
    if (status == 0 && step != NULL && FAULT_HAS("states_its_step", "true")) {
        *step = (struct timespec){0, (long)FAULT_NUMBER("step_ns")};
    }
    return status;
}

static struct timeval to_timeval(int64_t ns)
{
    return (struct timeval){(time_t)(ns / NS_PER_S), (suseconds_t)(ns % NS_PER_S / 1000)};
}

#if defined(__GLIBC__)
int getrusage(__rusage_who_t who, struct rusage *usage)
#else
int getrusage(int who, struct rusage *usage)
#endif
{
    if (REAL(getrusage)(who, usage) != 0) {
        return -1;
    }
    const spent truth = {timeval_ns(usage->ru_utime), timeval_ns(usage->ru_stime)};
    const spent time = who == RUSAGE_THREAD ? changed("rusage_thread", THREAD, truth)
                       : who == RUSAGE_SELF ? changed("rusage_self", PROCESS, truth)
                                            : changed("rusage_children", CHILDREN, truth);
    usage->ru_utime = to_timeval(time.user);
    usage->ru_stime = to_timeval(time.system);
    return 0;
}

static void change_ticks(const char *name, scope of, clock_t *user, clock_t *system)
{
    const int64_t tick = NS_PER_S / sysconf(_SC_CLK_TCK);
    const spent time = changed(name, of, (spent){*user * tick, *system * tick});
    *user = (clock_t)(time.user / tick);
    *system = (clock_t)(time.system / tick);
}

clock_t times(struct tms *ticks)
{
    const clock_t elapsed = REAL(times)(ticks);
    change_ticks("times", PROCESS, &ticks->tms_utime, &ticks->tms_stime);
    change_ticks("times_children", CHILDREN, &ticks->tms_cutime, &ticks->tms_cstime);
    return elapsed;
}

clock_t clock(void)
{
    const int64_t used = total_of(changed("clock", PROCESS, all_user((int64_t)REAL(clock)() * 1000)));
    return (clock_t)(used / 1000);
}

FILE *fopen(const char *restrict path, const char *restrict mode)
{
    static __thread char line[256];
    const bool of_thread = strcmp(path, "/proc/thread-self/stat") == 0;
    FILE *file = REAL(fopen)(path, mode);
    clock_t ticks[4] = {0};
    if (file == NULL || (!of_thread && strcmp(path, "/proc/self/stat") != 0)) {
        return file;
    }
    const char *fields = "%*[^)]) %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %ld %ld %ld %ld";
    if (fscanf(file, fields, &ticks[0], &ticks[1], &ticks[2], &ticks[3]) != 4) {
        abort();
    }
    fclose(file);
    change_ticks(of_thread ? "proc_thread" : "proc_self", of_thread ? THREAD : PROCESS, &ticks[0], &ticks[1]);
    change_ticks("proc_children", CHILDREN, &ticks[2], &ticks[3]);
    snprintf(line, sizeof line, "1 (a) b) R 0 0 0 0 0 0 0 0 0 0 %ld %ld %ld %ld 0\n", ticks[0], ticks[1], ticks[2], ticks[3]);
    return fmemopen(line, strlen(line), mode);
}

typedef struct {
    void *(*body)(void *);
    void *argument;
} thread_start;

static void *run_and_record(void *allocated)
{
    const thread_start start = *(thread_start *)allocated;
    free(allocated);
    void *result = start.body(start.argument);
    of_ended_threads += true_ns(CLOCK_THREAD_CPUTIME_ID);
    return result;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument)
{
    thread_start *start = malloc(sizeof *start);
    *start = (thread_start){body, argument};
    return REAL(pthread_create)(thread, attributes, run_and_record, start);
}

pid_t fork(void)
{
    const int64_t own = true_ns(CLOCK_PROCESS_CPUTIME_ID), childrens = total_of(true_usage(RUSAGE_CHILDREN));
    const pid_t child = REAL(fork)();
    if (child == 0) {
        inherited = own;
        inherited_children = childrens;
    }
    return child;
}
