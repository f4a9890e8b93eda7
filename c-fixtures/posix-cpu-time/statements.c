/* What the system says of its clocks: which exist, their resolution and units, and its errors. */
#include "clock_ids.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#include "common/cpu-time/work.h"

static const int NO_SUCH_NUMBER = 12345;

static const cpu_clock *named(const char *name)
{
    for (const cpu_clock *clock = cpu_clocks; clock->name != NULL; clock++) {
        if (strcmp(clock->name, name) == 0) {
            return clock;
        }
    }
    fx_broken("there is no such clock", name);
}

/* The kernel's version promises nothing of a C library that does not name it. */
static bool has_linux_thread_usage(void)
{
#if defined(__linux__) && defined(RUSAGE_THREAD)
    struct utsname system;
    unsigned major = 0, minor = 0, patch = 0;
    return uname(&system) == 0 && sscanf(system.release, "%u.%u.%u", &major, &minor, &patch) >= 2 &&
           (major > 2 || (major == 2 && minor == 6 && patch >= 26));
#else
    return false;
#endif
}

/* What promises that this clock answers, or NULL. */
static const char *promise_of(const char *name)
{
#if defined(_SC_CPUTIME)
    if (strcmp(name, "process_clock") == 0 && sysconf(_SC_CPUTIME) > 0) {
        return "sysconf(_SC_CPUTIME)";
    }
#endif
#if defined(_SC_THREAD_CPUTIME)
    if (strcmp(name, "thread_clock") == 0 && sysconf(_SC_THREAD_CPUTIME) > 0) {
        return "sysconf(_SC_THREAD_CPUTIME)";
    }
#endif
    if (strcmp(name, "process_id") == 0 && HAS_CLOCK_GETCPUCLOCKID && cpu_answers(named("process_clock"))) {
        return "_POSIX_CPUTIME, and a process clock that answers";
    }
    if (strcmp(name, "thread_id") == 0 && HAS_PTHREAD_GETCPUCLOCKID && cpu_answers(named("thread_clock"))) {
        return "_POSIX_THREAD_CPUTIME, and a thread clock that answers";
    }
    if (strcmp(name, "rusage_thread") == 0 && has_linux_thread_usage() && cpu_answers(named("rusage_self"))) {
        return "uname, which gives Linux 2.6.26 or later";
    }
    return NULL;
}

static void availability(const char *name)
{
    cpu_reading reading = {0};
    const int error = named(name)->read(&reading);
    const char *promise = promise_of(name);
    FX_STRING("refused_although_promised_by", error == 0 ? NULL : promise);
    const bool says_unsupported =
        error == EINVAL || error == ENOSYS || error == ENOTSUP || error == ENOENT || error == EPERM || error == EACCES;
    FX_STRING("odd_error", error <= 0 || says_unsupported ? NULL : strerror(error));
}

static void resolution(const cpu_clock *clock)
{
    clockid_t id;
    struct timespec stated = {0};
    const int error = posix_id_named(clock->name, &id);
    FX_INT("status", error != 0 ? error : clock_getres(id, &stated));
    FX_INT("status_with_null", error != 0 ? error : clock_getres(id, NULL));
    FX_INT("stated_ns", posix_timespec_ns(stated));
    FX_INT("stated_fraction_ns", stated.tv_nsec);

    int64_t step_ns = 0, last_ns = cpu_total_ns(clock);
    cpu_effort effort = {.mode = IN_USER_MODE};
    while (cpu_spell(&effort) < cpu_ticks_ns(3)) {
        for (int i = 0; i < 2; i++) {
            const int64_t now_ns = cpu_total_ns(clock);
            step_ns = now_ns > last_ns && (step_ns == 0 || now_ns - last_ns < step_ns) ? now_ns - last_ns : step_ns;
            last_ns = now_ns;
        }
    }
    FX_INT("step_ns", step_ns);
}

static void observe_failure(int status)
{
    const int error = errno;
    FX_INT("status", status);
    FX_STRING("error", error == EINVAL ? "EINVAL" : strerror(error));
}

static void unknown_clock(void)
{
#if defined(__wasi__)
    fx_skip("a clock's id is a pointer here, so no unknown one can be passed");
#else
    struct timespec time;
    errno = 0;
    observe_failure((fx_param_is("function", "clock_getres") ? clock_getres : clock_gettime)(NO_SUCH_NUMBER, &time));
#endif
}

static void unknown_who(void)
{
    struct rusage usage;
    cpu_chosen();
    errno = 0;
    observe_failure(getrusage(NO_SUCH_NUMBER, &usage));
}

static void units_of_clock(void)
{
    cpu_chosen();
    const clock_t before = clock();
    FX_INT("worked_ns", cpu_work(IN_USER_MODE, cpu_ticks_ns(8)));
    FX_INT("counted", clock() - before);
    FX_INT("clocks_per_sec", CLOCKS_PER_SEC);
}

static void result_of_times(void)
{
    struct tms ticks;
    cpu_chosen();
    const int64_t start_ns = fx_wall_ns();
    const clock_t before = times(&ticks);
    cpu_sleep_ticks(10);
    const clock_t after = times(&ticks);
    FX_INT("elapsed_ns", fx_wall_ns() - start_ns + cpu_wall_step_ns());
    /* The result may wrap. */
    const uint64_t counted = (uint64_t)after - (uint64_t)before;
    FX_UINT("counted", sizeof(clock_t) == sizeof(uint32_t) ? (uint32_t)counted : counted);
    FX_INT("ticks_per_second", sysconf(_SC_CLK_TCK));
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    if (fx_param_is("scenario", "availability")) {
        availability(fx_param_text("clock"));
    } else if (fx_param_is("scenario", "resolution")) {
        resolution(cpu_chosen());
    } else if (fx_param_is("scenario", "unknown_clock")) {
        unknown_clock();
    } else if (fx_param_is("scenario", "unknown_who")) {
        unknown_who();
    } else if (fx_param_is("scenario", "units_of_clock")) {
        units_of_clock();
    } else if (fx_param_is("scenario", "result_of_times")) {
        result_of_times();
    } else {
        fx_broken("there is no such scenario", fx_param_text("scenario"));
    }
    return fx_end();
}
