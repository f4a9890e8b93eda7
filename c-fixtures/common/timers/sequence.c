/* Runs a sequence of calls (a script, seeded random ones, or a crowd of objects) on the scripted
 * or the real clock, and reports the first answer that the model rules out. */
#include "timer_api.h"

#include <string.h>

#include "fixture.h"
#include "replay.h"
#include "scripted/trap.h"

static sequence calls;
static replay_options options;
static replay_result result;

/* Keeps the story of the last failure, which after shrinking is the shortest. */
static bool fails(const void *steps, size_t count)
{
    replay_result trial = result;
    replay(steps, count, &options, &trial);
    if (trial.mismatch.size > 0) {
        result = trial;
    }
    return trial.mismatch.size > 0;
}

/* Constant reading exposes a get with side effects, but hides work that waits for a get, so a
 * sequence runs both ways. On the real clock it runs once, to spare the sleeps. */
static bool first_run_fails(void)
{
    options.watches = !options.scripted;
    replay(calls.steps, calls.count, &options, &result);
    return result.mismatch.size > 0;
}

static bool watched_run_fails(void)
{
    options.watches = true;
    return options.scripted && fails(calls.steps, calls.count);
}

static void run_random(void)
{
    uint64_t seed = fx_param_unsigned("seed");
    const random_shape shape = {
        .length = (size_t)fx_param("length"),
        .unit_ns = parse_seconds(fx_param_text("wait_unit")),
        .longest_ns = parse_seconds(fx_param_text("longest_wait")),
        .both_clocks = fx_param_or("both_clocks", false),
    };
    for (int64_t left = fx_param("sequences"); left > 0; left--) {
        generate_random(&calls, &seed, &shape);
        if (first_run_fails() || watched_run_fails()) {
            fx_shrink(calls.steps, calls.count, sizeof(step), fails);
            return;
        }
    }
}

static void run_script(void)
{
    const int64_t stagger_ns = fx_param_or("stagger_ms", 0) * 1000000;
    parse_script(&calls, fx_param_text("script"), (int)fx_param_or("timer", 0), stagger_ns);
    const bool failed = first_run_fails();
    FX_REAL("total", result.last_get_s);
    if (!failed && !options.misuses && !fx_param_or("unwatched", false)) {
        watched_run_fails();
    }
}

static void observe_refusal(int type, bool new_may_refuse)
{
    timer_set *set = timers_new(type);
    bool refused = set != NULL || new_may_refuse, untouched = true;
    if (set != NULL) {
        timer_set before;
        memcpy(&before, set, sizeof before);
        for (int call = 0; call < 2 * NUM_TIMERS; call++) {
            fx_clock_set(FX_SYSTEM_CLOCK, (100 + call) * INT64_C(1000000000));
            fx_clock_set(FX_MPI_CLOCK, (200 + call) * INT64_C(1000000000));
            refused &= timers_set(set, call / 2, call % 2 == 0 ? START_CALL : STOP_CALL) == NULL;
            untouched &= memcmp(&before, set, sizeof before) == 0 && timers_get(set, call / 2) == 0;
        }
        timers_destroy(set);
    }
    FX_BOOL("returned_null", refused);
    FX_BOOL("untouched", untouched);
    FX_BOOL("api_defines_refusal", IS_IO_TIMER);
}

static void read_options(void)
{
    const double tick_s = (double)fx_param("tick_ns") / 1e9;
    const char *privacy = options.clock == FX_MPI_CLOCK ? "private_mpi_clock" : "private_system_clock";
    options.scripted = fx_param_or("real_if_private", false) ? !fx_param(privacy) : !fx_has_param("real_slack_ns");
    if (options.scripted && fx_param_or("traps_clock_reads", false)) {
        fx_clock_trap();
    }
    options.origin_ns = parse_seconds(fx_has_param("origin") ? fx_param_text("origin") : "100");
    options.rounds = fx_param_or("rounds", 1);
    options.misuses = fx_param_or("misuses", false);
    for (int clock = 0; clock < FX_CLOCK_COUNT; clock++) {
        tolerance *allowed = &options.allowed[clock];
        /* The script keeps to whole microseconds. A timeval holds those exactly, so only the
         * rounding of doubles remains; MPI_Wtime's double may be cut to the tick below. */
        const bool exact = options.scripted && clock == FX_SYSTEM_CLOCK && tick_s <= 1e-6;
        allowed->interval_s = 0.5e-6 + (exact ? 0 : tick_s) + (double)fx_param_or("real_slack_ns", 0) / 1e9;
        /* A raw hardware clock is not slewed as the witnesses are. */
        allowed->rate = options.scripted ? 0 : 0.002;
        allowed->judges_close = fx_param_or("judges_close", false);
    }
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    options.clock = fx_param_is("clock", "mpi") ? FX_MPI_CLOCK : FX_SYSTEM_CLOCK;
    if (fx_has_param("unknown_clock")) {
        observe_refusal((int)fx_param("unknown_clock"), true);
        return fx_end();
    }
    if (options.clock == FX_MPI_CLOCK && !fx_param("has_mpi_clock")) {
        observe_refusal(MPI_TYPE, false);
        return fx_end();
    }
    read_options();
    if (options.clock == FX_MPI_CLOCK && !options.scripted) {
        fx_mpi_start();
        FX_BOOL("real_mpi", fx_mpi_is_running());
    }

    if (fx_has_param("seed")) {
        run_random();
    } else if (fx_param_or("crowd", false)) {
        generate_crowd(&calls);
        first_run_fails();
    } else {
        run_script();
    }
    FX_STRING("mismatch", result.mismatch.data);
    return fx_end();
}
