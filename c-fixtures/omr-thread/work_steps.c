#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* overlap.h */
#endif
#include "work_steps.h"

#include <string.h>

#include "overlap.h"

static actor crowd[CROWD];
int64_t stint_ns;

static void do_nothing(actor *self)
{
    (void)self;
}

void create_step(actor *fresh)
{
    start_actor(fresh, use_category(step_category), strcmp(step_word, "unjoinable") != 0);
    perform_job(fresh, do_nothing); /* OMR looks at the monitor flag when the thread first runs. */
}

void start_step(actor *fresh)
{
    start_actor(fresh, 0, true);
}

void attach_step(actor *self)
{
    omrthread_attr_t attr = joinable_attributes(use_category(step_category));
    must_succeed(omrthread_attach_ex(&self->handle, &attr), "omrthread_attach_ex");
    omrthread_attr_destroy(&attr);
}

void detach_step(actor *self)
{
    omrthread_detach(self->handle);
}

void enable_step(actor *self)
{
    J9ThreadsCpuUsage usage;
    omrthread_lib_enable_cpu_monitor(self->handle);
    past_answers.refused = omrthread_get_jvm_cpu_usage_info(&usage) == -J9THREAD_ERR_USAGE_RETRIEVAL_ERROR;
}

void flag_step(actor *self)
{
    (void)self;
    (strcmp(step_word, "off") == 0 ? omrthread_lib_clear_flags
                                   : omrthread_lib_set_flags)(J9THREAD_LIB_FLAG_ENABLE_CPU_MONITOR);
}

void set_step(actor *subject)
{
    const uintptr_t type = strcmp(step_word, "create") == 0   ? J9THREAD_TYPE_SET_CREATE
                           : strcmp(step_word, "attach") == 0 ? J9THREAD_TYPE_SET_ATTACH
                           : strcmp(step_word, "loan") == 0   ? J9THREAD_TYPE_SET_GC
                                                              : J9THREAD_TYPE_SET_MODIFY;
    note_status(omrthread_set_category(subject->handle, use_category(step_category), type));
}

void set_invalid_step(actor *subject)
{
    note_status(omrthread_set_category(subject->handle, 0x6100, J9THREAD_TYPE_SET_MODIFY) + 1);
}

static int64_t spend(int64_t amount_ns)
{
    if (past_answers.refused) {
        return 0;
    }
    if (fx_param("follows_libc_clocks")) {
        const int64_t system_ns = amount_ns / 2000 * 1000;
        fx_pretend_to_work(amount_ns - system_ns, system_ns);
        return amount_ns;
    }
    const int64_t before_ns = fx_thread_cpu().total_ns;
    fx_burn_user(fx_thread_cpu, amount_ns / 2);
    fx_burn_system(fx_thread_cpu, amount_ns / 2);
    return fx_thread_cpu().total_ns - before_ns;
}

void work_step(actor *self)
{
    (void)self;
    const int64_t worked_ns = spend(stint_ns + (strcmp(step_word, "long") == 0 ? 200 * DAY : 0));
    const int64_t allowed_ns = strcmp(step_word, "uncounted") == 0 ? 0 : worked_ns;
    record_work(step_category, worked_ns, strcmp(step_word, "optional") == 0 ? 0 : allowed_ns, allowed_ns);
}

void gather_crowd_step(actor *self)
{
    (void)self;
    for (int i = 0; i < CROWD; i++) {
        step_category = i % CATEGORY_COUNT;
        create_step(&crowd[i]);
        perform_job(&crowd[i], work_step);
    }
}

void thin_crowd_step(actor *self)
{
    (void)self;
    for (int i = strcmp(step_word, "odd") == 0; i < CROWD; i += 2) {
        end_actor(&crowd[i]);
    }
}

/* A plain thread is attached for each lap, and a created one changes its category. */
static void run_laps(actor *self)
{
    const int number = (int)(self - crowd);
    omrthread_attr_t attr = joinable_attributes(use_category(USER_1));
    take_core(number);
    for (int lap = 0; lap < LAPS && handovers < HANDOVERS_WANTED; lap++) {
        const bool attaches = self->origin == ACTOR_IS_PLAIN;
        const int category = attaches ? USER_1 : USER_1 + lap % 2;
        note_status(attaches ? omrthread_attach_ex(&self->handle, &attr)
                             : omrthread_set_category(self->handle, use_category(category), J9THREAD_TYPE_SET_MODIFY));
        const int64_t worked_ns = spend(stint_ns);
        record_work(category, worked_ns, worked_ns, worked_ns);
        if (attaches) {
            detach_step(self);
        }
        sign_for(number);
    }
    omrthread_attr_destroy(&attr);
}

void race_step(actor *self)
{
    (void)self;
    J9ThreadsCpuUsage usage;
    for (int i = 0; i < RACERS; i++) {
        (strcmp(step_word, "attaching") == 0 ? start_step : create_step)(&crowd[i]);
    }
    for (int i = 0; i < RACERS; i++) {
        hand_over(&crowd[i], run_laps);
    }
    for (int i = 0; i < 500; i++) {
        note_status(ask_for_totals(&usage));
    }
    for (int i = 0; i < RACERS; i++) {
        await_job(&crowd[i]);
        end_actor(&crowd[i]);
    }
}
