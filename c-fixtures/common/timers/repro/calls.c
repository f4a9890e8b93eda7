/* For a reproducer of sequence.c: the calls, cut down if they are many, and what the model allows each answer to be. */
#define main run_as_a_case
#include "../sequence.c"
#undef main

/* More are cut down, or written as a loop. */
enum { FEW_STEPS = 30, MOST_STEPS = 40, MOST_TOTALS = 6, OBJECTS = OTHER_CLOCK_OBJECT + 1 };

static struct {
    timer_set *set;
    fx_clock clock;
    object_model model;
} objects[OBJECTS];
static int64_t time_ns[FX_CLOCK_COUNT];

static fx_clock first_clock(int object)
{
    return object == OTHER_CLOCK_OBJECT ? other_than(options.clock) : options.clock;
}

/* Returns whether the library gets them wrong. */
static bool choose_calls(void)
{
    bool is_wrong = false;
    if (fx_has_param("seed")) {
        uint64_t seed = fx_param_unsigned("seed");
        const random_shape shape = {(size_t)fx_param("length"), parse_seconds(fx_param_text("wait_unit")),
                                    parse_seconds(fx_param_text("longest_wait")), fx_param_or("both_clocks", false)};
        for (int64_t left = fx_param("sequences"); left > 0 && !is_wrong; left--) {
            generate_random(&calls, &seed, &shape);
            is_wrong = first_run_fails() || watched_run_fails();
        }
        if (!is_wrong) {
            calls.count = calls.count < FEW_STEPS ? calls.count : FEW_STEPS;
            FX_STRING("left_out", "the other random calls");
        }
    } else {
        parse_script(&calls, fx_param_text("script"), (int)fx_param_or("timer", 0), fx_param_or("stagger_ms", 0) * 1000000);
        is_wrong = options.scripted && (first_run_fails() || watched_run_fails());
        if (!is_wrong && calls.count > MOST_STEPS) {
            calls.count = MOST_STEPS;
            options.rounds = 1;
            FX_STRING("left_out", "the later calls");
        }
    }
    if (is_wrong && (calls.count > FEW_STEPS || fx_has_param("seed"))) {
        calls.count = fx_shrink(calls.steps, calls.count, sizeof(step), fails);
    }
    return is_wrong;
}

static bool is_specified(int object, int timer)
{
    object_model copy = objects[object].model;
    return !model_accepts(&copy, timer, -1e300);
}

static void observe_step(const char *list, const step *next, bool is_judged)
{
    static const char *const verbs[STEP_KINDS] = {"wait", "start", "stop", "get", "destroy", "switch"};
    const timer_model *total = &objects[next->object].model.timers[next->timer];
    fx_open_record(FX_HERE, list);
    FX_STRING("verb", verbs[next->kind]);
    FX_INT("object", next->object);
    FX_INT("timer", next->timer);
    FX_INT("wait_ns", next->wait_ns);
    FX_BOOL("is_on_mpi", objects[next->object].clock == FX_MPI_CLOCK);
    if (next->kind == STEP_GET && is_judged && is_specified(next->object, next->timer)) {
        FX_REAL("seconds", (total->least_s + total->most_s) / 2);
        FX_REAL("slack", (total->most_s - total->least_s) / 2);
    }
    fx_close_record();
}

/* Makes the call on the library and on the model, unless it is illegal where it stands. */
static bool take(const step *next)
{
    if (next->kind == STEP_WAIT) {
        time_ns[options.clock] += next->wait_ns;
        time_ns[other_than(options.clock)] += next->wait_ns + (options.scripted ? 250000000 : 0);
        return next->wait_ns > 0 || options.scripted;
    }
    const int object = next->object;
    object_model *model = &objects[object].model;
    const bool is_running = model->timers[next->timer].running;
    if ((next->kind == STEP_START && is_running) || (next->kind == STEP_STOP && !is_running) ||
        (next->kind == STEP_SWITCH && !model_is_idle(model))) {
        return false;
    }
    if (objects[object].set == NULL) {
        objects[object].clock = first_clock(object);
        objects[object].set = timers_new(type_of(objects[object].clock));
    }
    const fx_clock clock = objects[object].clock;
    const moment now = {{time_ns[clock], time_ns[clock]}, {time_ns[clock], time_ns[clock]}};
    if (next->kind == STEP_START || next->kind == STEP_STOP) {
        if (options.scripted) {
            fx_clock_set(FX_SYSTEM_CLOCK, time_ns[FX_SYSTEM_CLOCK]);
            fx_clock_set(FX_MPI_CLOCK, time_ns[FX_MPI_CLOCK]);
            timers_set(objects[object].set, next->timer, next->kind == STEP_START ? START_CALL : STOP_CALL);
        }
        (next->kind == STEP_START ? model_start : model_stop)(model, next->timer, &now, &options.allowed[clock]);
    } else if (next->kind == STEP_DESTROY) {
        timers_destroy(objects[object].set);
        objects[object].set = timers_new(type_of(objects[object].clock = first_clock(object)));
        *model = (object_model){0};
    }
#if defined(FX_API_PIO_TIMER)
    if (next->kind == STEP_SWITCH) {
        set_timer_type(objects[object].set, (clock_type)type_of(objects[object].clock = other_than(clock)));
    }
#endif
    return true;
}

/* Those that the library has wrong, or else those that the calls have moved. */
static int observe_totals(bool only_wrong)
{
    int count = 0;
    for (int object = 0; object < OBJECTS; object++) {
        for (int timer = 0; objects[object].set != NULL && timer < NUM_TIMERS && count < MOST_TOTALS; timer++) {
            object_model copy = objects[object].model;
            const bool is_chosen = only_wrong ? !model_accepts(&copy, timer, timers_get(objects[object].set, timer))
                                              : copy.timers[timer].used_directly || copy.timers[timer].derived;
            if (is_chosen && is_specified(object, timer)) {
                observe_step("totals", &(step){STEP_GET, object, timer, 0}, true);
                count++;
            }
        }
    }
    return count;
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    options.clock = fx_param_is("clock", "mpi") ? FX_MPI_CLOCK : FX_SYSTEM_CLOCK;
    FX_BOOL("is_refused", fx_has_param("unknown_clock") || (options.clock == FX_MPI_CLOCK && !fx_param("has_mpi_clock")));
    if (fx_has_param("unknown_clock") || (options.clock == FX_MPI_CLOCK && !fx_param("has_mpi_clock"))) {
        return fx_end();
    }
    read_options();
    if (options.misuses || fx_param_or("crowd", false)) {
        fx_skip("it misuses a timer or has thousands of objects");
    }
    if (options.clock == FX_MPI_CLOCK && !options.scripted) {
        fx_mpi_start();
    }
    const bool is_wrong = choose_calls();
    if (options.rounds > 1 && calls.count > FEW_STEPS && !is_wrong) {
        options.rounds = 1;
        FX_STRING("left_out", "the later rounds");
    }
    const bool is_loop = options.rounds > 1 && (int64_t)calls.count * options.rounds > FEW_STEPS;
    time_ns[FX_SYSTEM_CLOCK] = time_ns[FX_MPI_CLOCK] = options.origin_ns;
    FX_BOOL("is_scripted", options.scripted);
    FX_INT("origin_ns", options.origin_ns);
    FX_INT("rounds", is_loop ? options.rounds : 1);
    FX_LIST("steps");
    FX_LIST("totals");
    bool has_asked = false;
    for (int64_t round = 0; round < options.rounds; round++) {
        for (const step *next = calls.steps; next < calls.steps + calls.count; next++) {
            const bool is_taken = take(next);
            if (is_loop && !is_taken && next->kind != STEP_WAIT) {
                fx_skip("its rounds differ");
            }
            if (is_taken && (round == 0 || !is_loop)) {
                observe_step("steps", next, !is_loop);
                has_asked |= !is_loop && next->kind == STEP_GET && is_specified(next->object, next->timer);
            }
        }
    }
    const step *last = &calls.steps[calls.count - 1];
    const bool ends_in_its_answer = has_asked && last->kind == STEP_GET && objects[last->object].set != NULL;
    object_model copy = objects[last->object].model;
    const bool is_shown = ends_in_its_answer && (!is_wrong || !model_accepts(&copy, last->timer, timers_get(objects[last->object].set, last->timer)));
    if (!is_shown && observe_totals(is_wrong) == 0 && !has_asked && observe_totals(false) == 0) {
        fx_skip("its calls leave no total to check");
    }
    return fx_end();
}
