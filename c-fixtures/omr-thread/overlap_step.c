#include "overlap_step.h"

#include <string.h>

typedef enum { QUERY, SET, ATTACH, DETACH, END, SET_THE_OTHERS, CALL_COUNT } call;
enum { MOST_READINGS = 6 };

typedef struct {
    actor thread; /* First, so that a job can find the rest. */
    call makes;
    /* Where its work belongs, and where a change of category takes it. */
    int category, next_category;
} party;

static party stopped, rival;
static int readings_left;
static fx_gate rival_returned;
static int64_t rivals_work_ns;

static void work_for_certain(actor *self)
{
    const int64_t worked_ns = spend_cpu(stint_ns);
    record_work(((party *)self)->category, worked_ns, worked_ns, worked_ns);
}

static void attach_party(actor *self)
{
    omrthread_attr_t attr = joinable_attributes(use_category(((party *)self)->category));
    must_succeed(omrthread_attach_ex(&self->handle, &attr), "omrthread_attach_ex");
    omrthread_attr_destroy(&attr);
}

static void query_aside(void)
{
    J9ThreadsCpuUsage usage = {0};
    const intptr_t status = omrthread_get_jvm_cpu_usage_info(&usage);
    FX_INT("status", status);
    if (status == 0) {
        observe_totals(&usage);
    }
}

/* A thread that is to end does so as soon as this job is done. */
static void make_call(party *self)
{
    switch (self->makes) {
    case QUERY:
        query_aside();
        break;
    case ATTACH:
        attach_party(&self->thread);
        break;
    case DETACH:
        omrthread_detach(self->thread.handle);
        break;
    case END:
        break;
    default:
        note_status(omrthread_set_category((self->makes == SET ? self : &stopped)->thread.handle,
                                           use_category(self->next_category), J9THREAD_TYPE_SET_MODIFY));
    }
}

/* The stopped call may or may not count the rival's latest work. */
static void be_rival(actor *self)
{
    (void)self;
    if (rival.makes != ATTACH && rival.makes != QUERY) {
        record_work(rival.category, stint_ns, 0, stint_ns);
        rivals_work_ns = spend_cpu(stint_ns);
    }
    make_call(&rival);
    if (rival.makes != END) {
        fx_gate_open(&rival_returned);
    }
}

static void let_rival_in(void)
{
    if (--readings_left == 0) {
        hand_over(&rival.thread, be_rival);
        if (rival.makes == END) {
            await_job(&rival.thread);
            hand_over(&rival.thread, NULL);
        }
        opens_within_ms(&rival_returned, fx_param("stall_ms"));
    }
}

static void be_stopped(actor *self)
{
    (void)self;
    fx_clock_watch_cpu(let_rival_in);
    make_call(&stopped);
    if (stopped.makes != END) {
        fx_clock_watch_cpu(NULL);
    }
}

static void enter(party *fresh, call makes, int category)
{
    const bool is_plain = makes == ATTACH || makes == DETACH;
    *fresh = (party){.makes = makes, .category = category, .next_category = category + 1};
    start_actor(&fresh->thread, is_plain ? 0 : use_category(category), true);
    if (makes == DETACH) {
        perform_job(&fresh->thread, attach_party);
    }
    if (makes != ATTACH) {
        perform_job(&fresh->thread, work_for_certain);
    }
}

/* Returns whether the call read a clock that often. */
static bool overlap_at(int reading, call first, call second)
{
    enter(&stopped, first, USER_1);
    enter(&rival, second, GC);
    rival_returned = (fx_gate)FX_GATE_INIT;
    readings_left = reading;
    rivals_work_ns = 0;
    perform_job(&stopped.thread, be_stopped);
    if (first == END) {
        end_actor(&stopped.thread);
    }
    await_job(&rival.thread);
    if (second == END) {
        end_actor(&rival.thread);
    }
    record_work(rival.category, 0, rivals_work_ns, 0);
    query_step(NULL);
    retire_actor(&stopped.thread);
    retire_actor(&rival.thread);
    return readings_left <= 0;
}

void overlap_step(actor *self)
{
    static const char *const names[] = {"query", "set", "attach", "detach", "end"};
    call first = QUERY;
    (void)self;
    while (first <= END && strcmp(names[first], step_word) != 0) {
        first++;
    }
    if (first > END) {
        fx_broken("no such call to overlap", step_word);
    }
    /* Only a thread that stays attached has a handle to name. */
    const call last_rival = first <= SET ? SET_THE_OTHERS : END;
    for (call second = QUERY; second <= last_rival && !past_answers.refused; second++) {
        const int readings = fx_param_or("first_reading_only", false) ? 1 : MOST_READINGS;
        for (int reading = 1; reading <= readings && overlap_at(reading, first, second); reading++) {
        }
    }
}
