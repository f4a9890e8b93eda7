/* Reads one time function while the scripted clocks run far ahead, fail or are counted. */
#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* RUSAGE_THREAD */
#endif
#include <thread_api.h>

#if defined(__linux__)
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#include "following.h"
#include "scenario.h"
#include "scripted/trap.h"

static const int64_t MS = 1000000, SECOND = 1000000000;
static meter main_meter;

/* Passes a second, then 31 and 32 bits of nanoseconds, of microseconds and of milliseconds, and what a float can hold.
 * Stops late in a second and early in one by turns, where a wrongly scaled or rounded fraction is worst. */
static void large_values(void)
{
    static const int64_t seconds[] = {0, 1, 2, 4, 70, 2200, 4400, 70000, 2200000, 4400000, 50000000};
    const fx_witness witness = witness_for(main_meter.which);
    demand_following(&main_meter);
    for (size_t i = 0; i < COUNT_OF(seconds); i++) {
        const int64_t user_ns = seconds[i] * SECOND + (i % 2 ? 230 : 985) * MS - witness().user_ns;
        fx_pretend_to_work(user_ns > 0 ? user_ns / 1000 * 1000 : 0, 0);
        observe_sample(take_sample(&main_meter));
        const int64_t system_ns =
            (seconds[i] + seconds[i] / 8) * SECOND + (i % 2 ? 975 : 330) * MS - witness().system_ns;
        fx_pretend_to_work(0, system_ns > 0 ? system_ns / 1000 * 1000 : 0);
        observe_sample(take_sample(&main_meter));
    }
}

/* Long enough to pass 32 bits of nanoseconds in each part, and for 1% to exceed two ticks. The work is real for
 * the functions that do not follow the script, if there are any, and stops at the first wrong answer. */
static void seconds_of_work(void)
{
    meter meters[READER_COUNT], unscripted[READER_COUNT];
    omrthread_attach(&main_meter.thread);
    const int count = answering_meters(meters, main_meter.thread);
    const int unscripted_count = find_unscripted(meters, count, unscripted);
    const bool is_real = unscripted_count > 0;
    bool agrees = true;
    FX_BOOL("work_was_real", is_real);
    for (int spell = 0; spell < 16 && agrees && count > 0; spell++) {
        const bool in_kernel = spell >= 8;
        if (is_real) {
            (in_kernel ? fx_burn_system : fx_burn_user)(fx_thread_cpu, 550 * MS);
        } else {
            fx_pretend_to_work(in_kernel ? 0 : 550 * MS, in_kernel ? 550 * MS : 0);
        }
        for (int i = 0; i < (is_real ? unscripted_count : count); i++) {
            const sample taken = take_sample(is_real ? &unscripted[i] : &meters[i]);
            agrees &= is_near(&taken);
            observe_sample(taken);
        }
    }
}

/* Every function that answers shares the one long wait, if any of them needs it. */
static void one_second(void)
{
    meter meters[READER_COUNT], unscripted[READER_COUNT];
    omrthread_attach(&main_meter.thread);
    const int count = answering_meters(meters, main_meter.thread);
    const int unscripted_count = find_unscripted(meters, count, unscripted);
    const bool is_real = unscripted_count > 0;
    const int64_t lacking_ns = SECOND + in_ticks(3) - fx_thread_cpu().user_ns;
    if (is_real) {
        fx_burn_user(fx_thread_cpu, lacking_ns);
    } else {
        fx_pretend_to_work(lacking_ns > 0 ? lacking_ns / 1000 * 1000 : 0, 0);
    }
    for (int i = 0; i < count; i++) {
        observe_sample(take_sample(&meters[i]));
    }
}

/* A library may turn to another source, which knows nothing of pretended time, so the work is real. */
static void failing_clock(void)
{
    fx_clock_demand();
    const int64_t earlier_reads = fx_clock_cpu_reads();
    take_reading(&main_meter);
    if (fx_clock_cpu_reads() == earlier_reads) {
        fx_clock_trap();
    }
    fx_burn_user(witness_for(main_meter.which), in_ticks(3));
    sample taken = {.which = main_meter.which, .before = witness_for(main_meter.which)()};
    fx_clock_fail_cpu(true);
    taken.got = take_reading(&main_meter);
    fx_clock_fail_cpu(false);
    taken.after = witness_for(main_meter.which)();
    FX_INT("status_without_clock", taken.got.status);
    if (taken.got.status == 0) {
        observe_sample(taken);
    } else {
        FX_INT("stray_writes", taken.got.wrote_output + taken.got.wrote_elsewhere);
    }
    observe_sample(take_sample(&main_meter));
}

enum { COUNTED_CALLS = 32 };

static void call_library(void)
{
    take_reading(&main_meter);
}

#if defined(__linux__)
static void call_nothing(void)
{
}

static void call_getrusage(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
}

/* How often a traced child stops for a system call, or 0 where tracing is not allowed. */
static int64_t traced_stops(void (*call)(void))
{
    const pid_t child = fork();
    if (child == 0) {
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0 && raise(SIGSTOP) == 0) {
            for (int i = 0; i < COUNTED_CALLS; i++) {
                call();
            }
        }
        _exit(0);
    }
    int64_t stops = 0;
    for (int status; child > 0 && waitpid(child, &status, 0) == child && WIFSTOPPED(status); stops++) {
        const bool is_tracing = WSTOPSIG(status) == SIGSTOP || WSTOPSIG(status) == SIGTRAP;
        ptrace(PTRACE_SYSCALL, child, NULL, (void *)(intptr_t)(is_tracing ? 0 : WSTOPSIG(status)));
    }
    return stops;
}

/* In units of one getrusage, which cancels what the script or a runner add to each call. */
static bool count_by_tracing(void)
{
    const int64_t idle = traced_stops(call_nothing);
    const int64_t unit = traced_stops(call_getrusage) - idle;
    if (unit > 0) {
        FX_STRING("counted", "by tracing");
        FX_INT("system_calls", (traced_stops(call_library) - idle + unit / 2) / unit);
    }
    return unit > 0;
}
#endif

static void system_calls(void)
{
    fx_clock_demand();
#if defined(__linux__)
    if (count_by_tracing()) {
        return;
    }
#endif
    /* An emulator cannot trace. */
    const int64_t earlier_reads = fx_clock_cpu_reads();
    call_library();
    FX_STRING("counted", "at the C library");
    FX_INT("system_calls", fx_clock_cpu_reads() - earlier_reads);
}

int main(int argc, char **argv)
{
    static const scenario scenarios[] = {
        {"large_values", large_values},   {"seconds_of_work", seconds_of_work},
        {"failing_clock", failing_clock}, {"system_calls", system_calls},
        {"one_second", one_second},
    };
    fx_begin(argc, argv);
    begin_samples();
    main_meter = attached_meter(chosen_reader());
    if (meter_answers(&main_meter)) {
        run_scenario(scenarios, COUNT_OF(scenarios));
    }
    return shut_down_and_end(main_meter.thread != NULL);
}
