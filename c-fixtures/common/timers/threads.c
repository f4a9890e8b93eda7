/* Uses objects on several threads, though never one object on two at once. Time is one count that every call moves
 * on, so a call may take any time between its own and the latest. Real clocks stand in where the script cannot. */
#include "timer_api.h"

#include "fx_atomic.h"
#include "model.h"
#include "overlap.h"
#include "scripted/shrink.h"
#include "scripted/trap.h"
#include "threads/contention.h"

#define STEP_NS INT64_C(251000000)
enum { OBJECTS_EACH = 3 };

typedef struct {
    timer_set *set;
    object_model model;
} object;

static fx_clock chosen_clock;
static bool is_scripted;
static tolerance allowed;
static fx_atomic steps_taken, complaints;
static fx_story complaint;

static int64_t shared_time_ns(void)
{
    return (int64_t)fx_atomic_get(&steps_taken) * STEP_NS;
}

static void read_time(int64_t readings_ns[2])
{
    readings_ns[0] = is_scripted ? shared_time_ns() : fx_real_steady_ns();
    readings_ns[1] = is_scripted ? readings_ns[0] : fx_real_calendar_ns();
}

static void check_total(object *target, int timer)
{
    const double seconds = timers_get(target->set, timer);
    const timer_model *total = &target->model.timers[timer];
    if (!model_accepts(&target->model, timer, seconds) && fx_atomic_add(&complaints, 1) == 0) {
        fx_tell(&complaint, "timer %d gives %.15g, not %.15g to %.15g", timer, seconds, total->least_s, total->most_s);
    }
}

static void start_or_stop(object *target, int timer)
{
    const bool starts = !target->model.timers[timer].running;
    moment now;
    fx_atomic_add(&steps_taken, 1);
    read_time(now.before_ns);
    const timer_set *answer = timers_set(target->set, timer, starts ? START_CALL : STOP_CALL);
    read_time(now.after_ns);
    (starts ? model_start : model_stop)(&target->model, timer, &now, &allowed);
    if (answer != target->set && fx_atomic_add(&complaints, 1) == 0) {
        fx_tell(&complaint, "a call did not return its object");
    }
    check_total(target, timer);
}

static void follow_shared_time(void)
{
    if (is_scripted) {
        fx_clock_follow(chosen_clock, shared_time_ns);
    }
}

static void make(object *fresh)
{
    *fresh = (object){.set = timers_new(type_of(chosen_clock))};
}

static void check_and_destroy(object *done)
{
    for (int timer = 0; timer < NUM_TIMERS; timer++) {
        check_total(done, timer);
    }
    timers_destroy(done->set);
}

/* Laps of timing alternate with laps that only make and destroy, so that each meets its own kind. */
static void use_own_objects(int number)
{
    object own[OBJECTS_EACH];
    follow_shared_time();
    fx_line_up();
    for (int i = 0; i < OBJECTS_EACH; i++) {
        make(&own[i]);
    }
    for (int lap = 0; fx_atomic_get(&complaints) == 0 && fx_another_lap(number, 30000); lap++) {
        object *target = &own[lap % OBJECTS_EACH];
        if (handovers / 2000 % 2 == 1 || lap % 17 == 0) {
            check_and_destroy(target);
            make(target);
        }
        start_or_stop(target, lap / 6 % 4);
        start_or_stop(target, 0);
    }
    for (int i = 0; i < OBJECTS_EACH; i++) {
        check_and_destroy(&own[i]);
    }
}

static object shared;

static void take_turn(void *turn)
{
    follow_shared_time();
    if (turn == NULL) {
        make(&shared);
    }
    for (int timer = 0; timer < NUM_TIMERS; timer++) {
        start_or_stop(&shared, timer);
    }
    fx_real_sleep_ns(is_scripted ? 0 : STEP_NS / 4);
}

/* Each thread ends before the next begins, and the last turn is main's. */
static void hand_one_object_on(void)
{
    for (intptr_t turn = 0; turn < 3; turn++) {
        fx_thread thread;
        fx_thread_start(&thread, take_turn, (void *)turn);
        fx_thread_join(&thread);
    }
    take_turn(&shared);
    check_and_destroy(&shared);
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    chosen_clock = fx_param_is("clock", "mpi") ? FX_MPI_CLOCK : FX_SYSTEM_CLOCK;
    is_scripted = !fx_param(chosen_clock == FX_MPI_CLOCK ? "private_mpi_clock" : "private_system_clock");
    allowed.interval_s = (double)(fx_param("tick_ns") + (is_scripted ? 1000 : fx_param("real_slack_ns"))) / 1e9;
    allowed.rate = is_scripted ? 0 : 0.002;
    if (is_scripted && fx_param("traps_clock_reads")) {
        fx_clock_trap();
    }
    if (!is_scripted && chosen_clock == FX_MPI_CLOCK) {
        fx_mpi_start();
    }
    if (chosen_clock == FX_MPI_CLOCK && !fx_param("has_mpi_clock")) {
        timer_set *set = timers_new(MPI_TYPE);
        FX_BOOL("refused", timers_set(set, 0, START_CALL) == NULL || !IS_IO_TIMER);
        timers_destroy(set);
    } else if (fx_param_is("sharing", "nothing")) {
        fx_contend(use_own_objects);
    } else {
        hand_one_object_on();
    }
    FX_STRING("mismatch", complaint.data);
    return fx_end();
}
