#include "work_steps.h"

#include <string.h>

#include "fx_atomic.h"
#include "overlap.h"

static actor crowd[LARGEST_CROWD], racers[RACERS];
static int crowd_size;
static fx_atomic racers_done;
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

int64_t spend_cpu(int64_t amount_ns)
{
    if (past_answers.refused) {
        return 0;
    }
    if (fx_param("follows_libc_clocks")) {
        const int64_t system_ns = amount_ns / (20 * MS) * (10 * MS);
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
    const int64_t worked_ns = spend_cpu(stint_ns + (strcmp(step_word, "long") == 0 ? 200 * DAY : 0));
    const int64_t allowed_ns = strcmp(step_word, "uncounted") == 0 ? 0 : worked_ns;
    record_work(step_category, worked_ns, strcmp(step_word, "optional") == 0 ? 0 : allowed_ns, allowed_ns);
}

static void work_in(int category)
{
    const int64_t worked_ns = spend_cpu(stint_ns);
    record_work(category, worked_ns, worked_ns, worked_ns);
}

static void work_in_crowd(actor *self)
{
    work_in((int)(self - crowd) % CATEGORY_COUNT);
}

void gather_crowd_step(actor *self)
{
    (void)self;
    crowd_size = make_room_for_crowd();
    for (int i = 0; i < crowd_size; i++) {
        start_actor(&crowd[i], use_category(i % CATEGORY_COUNT), true);
        hand_over(&crowd[i], work_in_crowd);
    }
    for (int i = 0; i < crowd_size; i++) {
        await_job(&crowd[i]);
    }
}

void thin_crowd_step(actor *self)
{
    (void)self;
    const int first = strcmp(step_word, "odd") == 0;
    for (int i = first; i < crowd_size; i += 2) {
        hand_over(&crowd[i], NULL);
    }
    for (int i = first; i < crowd_size; i += 2) {
        end_actor(&crowd[i]);
    }
}

static void move_to(const actor *subject, int category)
{
    note_status(omrthread_set_category(subject->handle, use_category(category), J9THREAD_TYPE_SET_MODIFY));
}

static void changing_lap(actor *self, int lap)
{
    move_to(self, USER_1 + lap % 2);
    work_in(USER_1 + lap % 2);
}

static void attaching_lap(actor *self, int lap)
{
    (void)lap;
    attach_step(self);
    work_in(step_category);
    detach_step(self);
}

/* It outlasts the call that creates it. first_readings.c judges the race with that call. */
static int J9THREAD_PROC work_briefly(void *created)
{
    work_in(step_category);
    fx_gate_wait(created);
    return 0;
}

static void creating_lap(actor *self, int lap)
{
    (void)self;
    (void)lap;
    fx_gate created = FX_GATE_INIT;
    const omrthread_t thread = create_joinable(use_category(step_category), false, work_briefly, &created);
    fx_gate_open(&created);
    note_status(omrthread_join(thread));
    fx_gate_destroy(&created);
}

/* The first racer's work is the application's, under either of two user-defined categories. */
static void meddling_lap(actor *self, int lap)
{
    if (self == racers) {
        const int64_t worked_ns = spend_cpu(stint_ns);
        record_work(APPLICATION, worked_ns, worked_ns, -worked_ns);
        record_work(USER_1, 0, 0, worked_ns);
        record_work(USER_1 + 1, 0, 0, worked_ns);
    }
    move_to(racers, USER_1 + (lap + (int)(self - racers)) % 2);
}

static const struct race {
    const char *word;
    void (*lap)(actor *self, int lap);
    int laps;
} races[] = {
    {"", changing_lap, LAPS},
    {"attaching", attaching_lap, LAPS},
    {"creating", creating_lap, 100},
    {"meddling", meddling_lap, LAPS},
}, *race;

static void run_laps(actor *self)
{
    const int number = (int)(self - racers);
    take_core(number);
    for (int lap = 0; lap < race->laps && handovers < HANDOVERS_WANTED; lap++) {
        race->lap(self, lap);
        sign_for(number);
    }
    fx_atomic_add(&racers_done, 1);
}

void race_step(actor *self)
{
    J9ThreadsCpuUsage usage;
    (void)self;
    for (race = races; strcmp(race->word, step_word) != 0;) {
        if (++race == races + COUNT_OF(races)) {
            fx_broken("no such race", step_word);
        }
    }
    for (int i = 0; i < RACERS; i++) {
        (race->lap == attaching_lap ? start_step : create_step)(&racers[i]);
    }
    for (int i = 0; i < RACERS; i++) {
        hand_over(&racers[i], run_laps);
    }
    /* Bounded, because an unfair lock lets a ceaseless asker starve the racers. */
    for (int i = 0; i < 500 || (i < 20000 && fx_atomic_get(&racers_done) < RACERS); i++) {
        note_status(ask_for_totals(&usage));
    }
    for (int i = 0; i < RACERS; i++) {
        await_job(&racers[i]);
    }
    for (int i = 0; i < RACERS; i++) {
        end_actor(&racers[i]);
    }
}
