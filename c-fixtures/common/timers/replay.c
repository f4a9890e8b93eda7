#include "replay.h"

#include <string.h>

#include "fixture.h"

#define NS_PER_S INT64_C(1000000000)
enum { STEPS_TOLD = 40 };

typedef struct {
    timer_set *set;
    fx_clock clock;
    object_model model;
} object;

static object objects[MAX_OBJECTS];
static int objects_named;
static int64_t time_ns[FX_CLOCK_COUNT];
static const replay_options *options;
static fx_story complaint;

static void pass_time(int64_t wait_ns)
{
    if (!options->scripted) {
        fx_real_sleep_ns(wait_ns);
        return;
    }
    /* The other clock gains on the selected one, so reading the wrong clock always shows. */
    time_ns[options->clock] += wait_ns;
    time_ns[other_than(options->clock)] += wait_ns + NS_PER_S / 4;
    if (options->clock == FX_SYSTEM_CLOCK && sizeof(((struct timeval *)NULL)->tv_sec) < 8 &&
        time_ns[FX_SYSTEM_CLOCK] / NS_PER_S > INT32_MAX) {
        fx_skip("the system clock of this platform ends at 2^31 seconds");
    }
    fx_clock_set(FX_SYSTEM_CLOCK, time_ns[FX_SYSTEM_CLOCK]);
    fx_clock_set(FX_MPI_CLOCK, time_ns[FX_MPI_CLOCK]);
}

static void go_to_origin(void)
{
    const int64_t ahead_ns = time_ns[options->clock] - options->origin_ns;
    pass_time(ahead_ns <= 0 ? -ahead_ns : (NS_PER_S - ahead_ns % NS_PER_S) % NS_PER_S);
}

static void read_witnesses(fx_clock clock, int64_t readings_ns[2])
{
    readings_ns[0] = options->scripted ? time_ns[clock] : fx_real_steady_ns();
    readings_ns[1] = options->scripted ? time_ns[clock] : fx_real_calendar_ns();
}

static bool complain(const char *what)
{
    fx_tell(&complaint, "%s", what);
    return false;
}

static bool check_total(int index, int timer, double seconds)
{
    if (options->misuses || model_accepts(&objects[index].model, timer, seconds)) {
        return true;
    }
    const timer_model *total = &objects[index].model.timers[timer];
    tell_steps(&complaint, &(step){STEP_GET, index, timer, 0}, 1);
    fx_tell(&complaint, " gives %.15g, not %.15g", seconds, (total->least_s + total->most_s) / 2);
    if (total->least_s < total->most_s) {
        fx_tell(&complaint, " +/- %.2g", (total->most_s - total->least_s) / 2);
    }
    return false;
}

static bool check_all_totals(void)
{
    for (int index = 0; index < objects_named; index++) {
        for (int timer = 0; objects[index].set != NULL && timer < NUM_TIMERS; timer++) {
            if (!check_total(index, timer, timers_get(objects[index].set, timer))) {
                return false;
            }
        }
    }
    return true;
}

static bool is_legal(const step *next)
{
    const object *target = &objects[next->object];
    switch (next->kind) {
    case STEP_START:
        return !target->model.timers[next->timer].running;
    case STEP_STOP:
        return target->model.timers[next->timer].running;
    case STEP_SWITCH:
        return model_is_idle(&target->model);
    default:
        return true;
    }
}

static bool start_or_stop(object *target, const step *next)
{
    moment now;
    read_witnesses(target->clock, now.before_ns);
    const timer_set *answer = timers_set(target->set, next->timer, next->kind == STEP_START ? START_CALL : STOP_CALL);
    read_witnesses(target->clock, now.after_ns);
    (next->kind == STEP_START ? model_start : model_stop)(&target->model, next->timer, &now,
                                                          &options->allowed[target->clock]);
    return answer == target->set || options->misuses || complain("that call did not return its object");
}

static void discard(object *target)
{
    if (target->set != NULL) {
        timers_destroy(target->set);
        memset(target, 0, sizeof *target);
    }
}

static bool perform(const step *next, replay_result *result)
{
    object *target = &objects[next->object];
    if (next->kind == STEP_WAIT) {
        pass_time(next->wait_ns);
        return true;
    }
    if (target->set == NULL) {
        objects_named = next->object < objects_named ? objects_named : next->object + 1;
        target->clock = next->object == OTHER_CLOCK_OBJECT ? other_than(options->clock) : options->clock;
        if ((target->set = timers_new(type_of(target->clock))) == NULL) {
            return complain("no object was made");
        }
    }
    switch (next->kind) {
    case STEP_GET:
        result->last_get_s = timers_get(target->set, next->timer);
        return check_total(next->object, next->timer, result->last_get_s);
    case STEP_DESTROY:
        discard(target);
        return true;
#if defined(FX_API_PIO_TIMER)
    case STEP_SWITCH:
        target->clock = other_than(target->clock);
        set_timer_type(target->set, (clock_type)type_of(target->clock));
        return true;
#endif
    default:
        return start_or_stop(target, next);
    }
}

static void tell_mismatch(fx_story *story, int64_t began_ns, int64_t round, const step *steps, size_t count)
{
    const size_t untold = count > STEPS_TOLD ? count - STEPS_TOLD : 0;
    if (options->scripted) {
        fx_tell(story, "from %.16g s: ", (double)began_ns / 1e9);
    }
    if (round > 1) {
        fx_tell(story, "in round %.0f: ", (double)round);
    }
    fx_tell(story, "%s", untold > 0 ? "... " : "");
    tell_steps(story, steps + untold, count - untold);
    fx_tell(story, " => %s", complaint.data);
}

void replay(const step *steps, size_t count, const replay_options *chosen, replay_result *result)
{
    options = chosen;
    complaint = result->mismatch = (fx_story){.size = 0};
    if (options->scripted) {
        go_to_origin();
    }
    const int64_t began_ns = time_ns[options->clock];
    bool agrees = true;
    size_t done = 0;
    int64_t round = 0;
    while (agrees && round < options->rounds) {
        round++;
        for (done = 0; agrees && done < count; done++) {
            if (options->misuses || is_legal(&steps[done])) {
                agrees = perform(&steps[done], result) && (!options->watches || check_all_totals());
            }
        }
    }
    if (!agrees || !check_all_totals()) {
        tell_mismatch(&result->mismatch, began_ns, round, steps, done);
    }
    while (objects_named > 0) {
        discard(&objects[--objects_named]);
    }
}
