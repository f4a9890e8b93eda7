/* The steps of an accounting script that start threads, change their categories and make them work. */
#ifndef TICKPROOF_OMR_WORK_STEPS_H
#define TICKPROOF_OMR_WORK_STEPS_H

#include "query_steps.h"

#include "overlap.h"

enum { CROWD = 260, RACERS = 4, LAPS = 10000, HANDOVERS_WANTED = 4000 };

static actor crowd[CROWD];
static int64_t stint_ns;

static void do_nothing(actor *self)
{
    (void)self;
}

/* The word may be "unjoinable". */
static void create(actor *fresh)
{
    start_actor(fresh, use_category(step_category), strcmp(step_word, "unjoinable") != 0);
    perform(fresh, do_nothing); /* OMR looks at the monitor flag when the thread first runs. */
}

static void start(actor *fresh)
{
    start_actor(fresh, 0, true);
}

static void attach(actor *self)
{
    omrthread_attr_t attr = joinable_attributes(use_category(step_category));
    must_succeed(omrthread_attach_ex(&self->handle, &attr), "omrthread_attach_ex");
    omrthread_attr_destroy(&attr);
}

static void detach(actor *self)
{
    omrthread_detach(self->handle);
}

static void enable(actor *self)
{
    J9ThreadsCpuUsage usage;
    omrthread_lib_enable_cpu_monitor(self->handle);
    history.refused = omrthread_get_jvm_cpu_usage_info(&usage) == -J9THREAD_ERR_USAGE_RETRIEVAL_ERROR;
}

static void flag(actor *self)
{
    (void)self;
    (strcmp(step_word, "off") == 0 ? omrthread_lib_clear_flags
                                   : omrthread_lib_set_flags)(J9THREAD_LIB_FLAG_ENABLE_CPU_MONITOR);
}

/* The word is the type: modify by default. */
static void set(actor *subject)
{
    const uintptr_t type = strcmp(step_word, "create") == 0   ? J9THREAD_TYPE_SET_CREATE
                           : strcmp(step_word, "attach") == 0 ? J9THREAD_TYPE_SET_ATTACH
                           : strcmp(step_word, "loan") == 0   ? J9THREAD_TYPE_SET_GC
                                                              : J9THREAD_TYPE_SET_MODIFY;
    note_status(omrthread_set_category(subject->handle, use_category(step_category), type));
}

static void set_invalid(actor *subject)
{
    note_status(omrthread_set_category(subject->handle, 0x6100, J9THREAD_TYPE_SET_MODIFY) + 1);
}

static int64_t spend(int64_t amount_ns)
{
    if (history.refused) {
        return 0;
    }
    if (fx_param("follows_libc_clocks")) {
        const int64_t system_ns = amount_ns / 2000 * 1000;
        pretend_to_work(amount_ns - system_ns, system_ns);
        return amount_ns;
    }
    const int64_t before_ns = fx_thread_cpu().total_ns;
    fx_burn_user(fx_thread_cpu, amount_ns / 2);
    fx_burn_system(fx_thread_cpu, amount_ns / 2);
    return fx_thread_cpu().total_ns - before_ns;
}

/* The category is where the work belongs. The word may be "uncounted", "optional", or "long" for 200 days of it. */
static void work(actor *self)
{
    (void)self;
    const int64_t worked_ns = spend(stint_ns + (strcmp(step_word, "long") == 0 ? 200 * DAY : 0));
    const int64_t allowed_ns = strcmp(step_word, "uncounted") == 0 ? 0 : worked_ns;
    record_work(step_category, worked_ns, strcmp(step_word, "optional") == 0 ? 0 : allowed_ns, allowed_ns);
}

static void gather_crowd(actor *self)
{
    (void)self;
    for (int i = 0; i < CROWD; i++) {
        step_category = i % CATEGORY_COUNT;
        create(&crowd[i]);
        perform(&crowd[i], work);
    }
}

/* Odd ones first, so that the library's list of threads gets holes. */
static void thin_crowd(actor *self)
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
            detach(self);
        }
        sign_for(number);
    }
    omrthread_attr_destroy(&attr);
}

/* The word may be "attaching". */
static void race(actor *self)
{
    (void)self;
    J9ThreadsCpuUsage usage;
    for (int i = 0; i < RACERS; i++) {
        (strcmp(step_word, "attaching") == 0 ? start : create)(&crowd[i]);
    }
    for (int i = 0; i < RACERS; i++) {
        hand_over(&crowd[i], run_laps);
    }
    for (int query = 0; query < 500; query++) {
        note_status(ask(&usage));
    }
    for (int i = 0; i < RACERS; i++) {
        await(&crowd[i]);
        end_actor(&crowd[i]);
    }
}

#endif
