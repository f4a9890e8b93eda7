#include "query_steps.h"

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "ledger/leaks.h"

intptr_t ask_for_totals(J9ThreadsCpuUsage *usage)
{
    FX_POISON(*usage);
    if (strcmp(step_word, "poisoned") != 0) {
        memset(usage->applicationUserCpuTime, 0, sizeof usage->applicationUserCpuTime);
    }
    const int64_t before_ns = fx_wall_ns();
    const intptr_t status = omrthread_get_jvm_cpu_usage_info(usage);
    if (status == 0) {
        for (int i = 0; i < CATEGORY_COUNT && past_answers.answers > 0; i++) {
            past_answers.drops += category_total_us(usage, i) < category_total_us(&past_answers.last, i);
        }
        past_answers.drops += usage->timestamp < past_answers.last.timestamp;
        past_answers.answers++;
        past_answers.last = *usage;
        past_answers.last_before_ns = before_ns;
        past_answers.last_after_ns = fx_wall_ns();
    }
    return status;
}

void query_step(actor *self)
{
    (void)self;
    J9ThreadsCpuUsage *usage = fx_guarded(sizeof *usage);
    const J9ThreadsCpuUsage previous = past_answers.last;
    const int64_t previous_before_ns = past_answers.last_before_ns, previous_after_ns = past_answers.last_after_ns;
    const intptr_t status = ask_for_totals(usage);
    FX_INT("status", status);
    FX_INT("stray_writes", !fx_guard_intact(usage, sizeof *usage));
    if (status != 0) {
        return;
    }
    observe_totals(usage);
    FX_INT("timestamp_us", usage->timestamp);
    FX_INT("application_us", usage->applicationCpuTime);
    if (past_answers.answers > 1) {
        FX_INT("interval_off_by_us", fx_off_by((int64_t)((uint64_t)usage->timestamp - (uint64_t)previous.timestamp),
                                               (past_answers.last_before_ns - previous_after_ns) / 1000,
                                               (past_answers.last_after_ns - previous_before_ns) / 1000));
    }
}

void query_often_step(actor *self)
{
    J9ThreadsCpuUsage usage;
    for (int i = 0; i < 1000; i++) {
        note_status(ask_for_totals(&usage));
    }
    query_step(self);
}

void query_while_off_step(actor *self)
{
    (void)self;
    J9ThreadsCpuUsage usage;
    FX_POISON(usage);
    FX_INT("status_while_off", omrthread_get_jvm_cpu_usage_info(&usage));
    FX_BOOL("untouched_while_off", FX_IS_POISON(usage));
}

void query_without_clocks_step(actor *self)
{
    (void)self;
    J9ThreadsCpuUsage usage;
    fx_clock_fail_cpu(true);
    memset(&usage, 0, sizeof usage);
    const intptr_t status = omrthread_get_jvm_cpu_usage_info(&usage);
    fx_clock_fail_cpu(false);
    FX_INT("status_without_clocks", status);
    if (status == 0) {
        observe_totals(&usage);
    }
}

static void ask_and_change(void *unused)
{
    J9ThreadsCpuUsage usage;
    (void)unused;
    omrthread_get_jvm_cpu_usage_info(&usage);
    omrthread_set_category(main_actor.handle, use_category(JIT), J9THREAD_TYPE_SET_MODIFY);
    omrthread_set_category(main_actor.handle, use_category(SYSTEM), J9THREAD_TYPE_SET_MODIFY);
}

void measure_leaks_step(actor *self)
{
    (void)self;
    fx_observe_leaks(ask_and_change, NULL, 256, 0);
}

void pause_briefly_step(actor *self)
{
    (void)self;
    fx_sleep_ms(20 * fx_param("tick_ns") / MS);
}

void age_step(actor *self)
{
    if (!past_answers.refused) {
        fx_clock_demand();
        const int64_t earlier_us = past_answers.last.timestamp;
        J9ThreadsCpuUsage usage;
        fx_clock_shift(FX_STEADY, 600 * MS);
        if (ask_for_totals(&usage) == 0 && usage.timestamp - earlier_us < 500000) {
            fx_gap("the timestamp does not follow the scripted clock",
                   "run it natively on Linux or Windows; until then accounts::timestamp_unit judges it");
        }
        fx_clock_shift(FX_STEADY, 60 * DAY);
    }
    query_step(self);
}

void set_date_back_step(actor *self)
{
    (void)self;
    fx_clock_shift(FX_CALENDAR, -DAY);
}

void recover_step(actor *self)
{
    (void)self;
    omrthread_get_jvm_cpu_usage_info_error_recovery();
}

#if !defined(_WIN32)
static sigjmp_buf after_query;

static void recover_and_leave(int signal_number)
{
    (void)signal_number;
    recover_step(NULL);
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
    query_step(self);
    fx_gate_open(&answered);
}

void abandon_query_step(actor *other)
{
#if defined(_WIN32)
    fx_skip("Windows has no signal that could interrupt a query");
#else
    fx_clock_demand();
    if (sigsetjmp(after_query, 1) == 0) {
        J9ThreadsCpuUsage usage;
        signal(SIGUSR1, recover_and_leave);
        fx_clock_interrupt(raise_signal);
        omrthread_get_jvm_cpu_usage_info(&usage);
        fx_skip("the timestamp does not come from clock_gettime");
    }
#endif
    hand_over(other, query_and_tell);
    FX_BOOL("next_query_returned", opens_within_ms(&answered, 5000));
    _Exit(fx_end()); /* Exit handlers could wait for a lock that was never released. */
}
