/* The steps of an accounting script that ask for the totals, or disturb the asking. */
#ifndef TICKPROOF_OMR_QUERY_STEPS_H
#define TICKPROOF_OMR_QUERY_STEPS_H

#include "step.h"

#include <setjmp.h>
#include <signal.h>

/* OMR does not write a user-defined total of zero, so those start as zeros unless the word is "poisoned". */
static intptr_t ask(J9ThreadsCpuUsage *usage)
{
    FX_POISON(*usage);
    if (strcmp(step_word, "poisoned") != 0) {
        memset(usage->applicationUserCpuTime, 0, sizeof usage->applicationUserCpuTime);
    }
    const int64_t before_ns = fx_wall_ns();
    const intptr_t status = omrthread_get_jvm_cpu_usage_info(usage);
    if (status == 0) {
        for (int i = 0; i < CATEGORY_COUNT && history.answers > 0; i++) {
            history.drops += total_us(usage, i) < total_us(&history.last, i);
        }
        history.drops += usage->timestamp < history.last.timestamp;
        history.answers++;
        history.last = *usage;
        history.last_before_ns = before_ns;
        history.last_after_ns = fx_wall_ns();
    }
    return status;
}

static void query(actor *self)
{
    (void)self;
    J9ThreadsCpuUsage *usage = fx_guarded(sizeof *usage);
    const J9ThreadsCpuUsage previous = history.last;
    const int64_t previous_before_ns = history.last_before_ns, previous_after_ns = history.last_after_ns;
    const intptr_t status = ask(usage);
    FX_INT("status", status);
    FX_INT("stray_writes", !fx_guard_intact(usage, sizeof *usage));
    if (status != 0) {
        return;
    }
    observe_totals(usage);
    FX_INT("timestamp_us", usage->timestamp);
    FX_INT("application_us", usage->applicationCpuTime);
    if (history.answers > 1) {
        FX_INT("interval_off_by_us", fx_off_by((int64_t)((uint64_t)usage->timestamp - (uint64_t)previous.timestamp),
                                               (history.last_before_ns - previous_after_ns) / 1000,
                                               (history.last_after_ns - previous_before_ns) / 1000));
    }
}

static void query_often(actor *self)
{
    J9ThreadsCpuUsage usage;
    for (int i = 0; i < 1000; i++) {
        note_status(ask(&usage));
    }
    query(self);
}

static void query_while_off(actor *self)
{
    (void)self;
    J9ThreadsCpuUsage usage;
    FX_POISON(usage);
    FX_INT("status_while_off", omrthread_get_jvm_cpu_usage_info(&usage));
    FX_BOOL("untouched_while_off", FX_IS_POISON(usage));
}

static void query_without_clocks(actor *self)
{
    (void)self;
    J9ThreadsCpuUsage usage;
    WITH_HOOKS(hooks.cpu_clocks_fail = true);
    memset(&usage, 0, sizeof usage);
    const intptr_t status = omrthread_get_jvm_cpu_usage_info(&usage);
    WITH_HOOKS(hooks.cpu_clocks_fail = false);
    FX_INT("status_without_clocks", status);
    if (status == 0) {
        observe_totals(&usage);
    }
}

static void leaks_nothing(void)
{
    J9ThreadsCpuUsage usage;
    omrthread_get_jvm_cpu_usage_info(&usage);
    omrthread_set_category(main_actor.handle, use_category(JIT), J9THREAD_TYPE_SET_MODIFY);
    omrthread_set_category(main_actor.handle, use_category(SYSTEM), J9THREAD_TYPE_SET_MODIFY);
}

static void measure_heap(actor *self)
{
    (void)self;
    FX_INT("heap_growth", steady_heap_growth(leaks_nothing, 256));
}

static void pause_briefly(actor *self)
{
    (void)self;
    fx_sleep_ms(20 * fx_param("tick_ns") / MS);
}

/* Sixty days are more than 32 bits of milliseconds. */
static void age(actor *self)
{
    if (!history.refused) {
        demand_hooks();
        const int64_t earlier_us = history.last.timestamp;
        J9ThreadsCpuUsage usage;
        WITH_HOOKS(hooks.monotonic_ns += 600 * MS);
        if (ask(&usage) == 0 && usage.timestamp - earlier_us < 500000) {
            fx_skip("the timestamp does not come from clock_gettime");
        }
        WITH_HOOKS(hooks.monotonic_ns += 60 * DAY);
    }
    query(self);
}

static void set_date_back(actor *self)
{
    (void)self;
    WITH_HOOKS(hooks.date_ns -= DAY);
}

static void recover(actor *self)
{
    (void)self;
    omrthread_get_jvm_cpu_usage_info_error_recovery();
}

#if !defined(_WIN32)
static sigjmp_buf after_query;

static void recover_and_leave(int signal_number)
{
    (void)signal_number;
    recover(NULL);
    siglongjmp(after_query, 1);
}

static void raise_signal(void)
{
    raise(SIGUSR1);
}
#endif

static fx_gate answered = FX_GATE_INIT;

static void query_and_tell(actor *self)
{
    query(self);
    fx_gate_open(&answered);
}

/* A signal ends main's query at its timestamp, and then `other` tries one. */
static void abandon_query(actor *other)
{
    demand_hooks();
#if !defined(_WIN32)
    if (sigsetjmp(after_query, 1) == 0) {
        J9ThreadsCpuUsage usage;
        signal(SIGUSR1, recover_and_leave);
        WITH_HOOKS(hooks.interruption = raise_signal);
        omrthread_get_jvm_cpu_usage_info(&usage);
        fx_skip("the timestamp does not come from clock_gettime");
    }
#endif
    hand_over(other, query_and_tell);
    FX_BOOL("next_query_returned", opens_within_ms(&answered, 5000));
    _Exit(fx_end()); /* Exit handlers could wait for a lock that was never released. */
}

#endif
