#include "wander_step.h"

typedef struct {
    actor thread; /* First, so that a job can find the rest. */
    int category, attaches;
    bool is_lent;
} wanderer;

static uint64_t seed;

static int below(int limit)
{
    return (int)(fx_random(&seed) % (uint64_t)limit);
}

/* Often the category that it has, which invites a short cut. OMR cannot tell a GC thread from one that is lent. */
static int next_category(const wanderer *self)
{
    const int chosen = below(3) == 0 ? self->category : below(CATEGORY_COUNT);
    return self->is_lent && chosen == GC ? JIT : chosen;
}

static void change_category(actor *thread)
{
    wanderer *self = (wanderer *)thread;
    self->category = next_category(self);
    note_status(omrthread_set_category(thread->handle, use_category(self->category), J9THREAD_TYPE_SET_MODIFY));
}

/* Either may be asked for twice running. */
static void begin_or_end_loan(actor *thread)
{
    wanderer *self = (wanderer *)thread;
    self->is_lent = self->category != GC && below(2) == 0;
    const int other = next_category(self);
    const uintptr_t ending = other == GC || below(3) == 0 ? 0 : known_categories[other].code;
    note_status(omrthread_set_category(thread->handle, self->is_lent ? use_category(GC) : ending, J9THREAD_TYPE_SET_GC));
}

/* Only the first attach takes a category. */
static void attach_once_more(actor *thread)
{
    wanderer *self = (wanderer *)thread;
    const bool is_first = self->attaches++ == 0;
    omrthread_attr_t attr = joinable_attributes(is_first ? use_category(self->category) : USER_CATEGORY(below(5)));
    note_status(is_first || below(2) == 0 ? omrthread_attach_ex(&thread->handle, &attr) : omrthread_attach(&thread->handle));
    omrthread_attr_destroy(&attr);
}

static void attach_or_detach(actor *thread)
{
    wanderer *self = (wanderer *)thread;
    if (self->attaches == 1) {
        attach_once_more(thread);
    } else {
        self->attaches--;
        omrthread_detach(below(2) == 0 ? thread->handle : NULL);
    }
}

static void work_as_modelled(actor *thread)
{
    const wanderer *self = (wanderer *)thread;
    const int64_t worked_ns = spend_cpu(stint_ns);
    record_work(self->is_lent ? GC : self->category, worked_ns, worked_ns, worked_ns);
    note_status(omrthread_get_category(thread->handle) != known_categories[self->category].code);
}

static void enter(wanderer *fresh)
{
    *fresh = (wanderer){.category = below(CATEGORY_COUNT)};
    if (below(2) == 0) {
        start_actor(&fresh->thread, 0, true);
        perform_job(&fresh->thread, attach_once_more);
    } else {
        step_category = fresh->category;
        create_step(&fresh->thread);
    }
}

static void take_turn(wanderer *self)
{
    const int deed = below(16);
    if (deed < 10) {
        const job change = deed < 5 ? change_category : begin_or_end_loan;
        if (below(3) == 0) {
            change(&self->thread);
        } else {
            perform_job(&self->thread, change);
        }
    } else if (deed == 10) {
        perform_job(&self->thread, set_invalid_step);
    } else if (deed < 13 && self->attaches > 0) {
        perform_job(&self->thread, attach_or_detach);
    } else if (deed == 13) {
        retire_actor(&self->thread);
        enter(self);
    } else if (deed == 14) {
        perform_job(&self->thread, query_step);
    }
    perform_job(&self->thread, work_as_modelled);
}

void wander_step(actor *self)
{
    static wanderer wanderers[3];
    (void)self;
    if (past_answers.refused) {
        return;
    }
    seed = fx_param_unsigned("seed");
    for (size_t i = 0; i < COUNT_OF(wanderers); i++) {
        enter(&wanderers[i]);
    }
    for (int turn = 0; turn < WANDER_STINTS; turn++) {
        take_turn(&wanderers[below(COUNT_OF(wanderers))]);
    }
    for (size_t i = 0; i < COUNT_OF(wanderers); i++) {
        retire_actor(&wanderers[i].thread);
    }
}
