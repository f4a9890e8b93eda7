/* Halts a call on one object between its instructions, while another thread uses objects of its own.
 * The time is real, as stepping needs it. The halted thread's intervals are long, and the rival's short. */
#include "timer_api.h"

#include "stepping/interleave.h"
#include "stepping/step.h"

enum { TRIALS = 512 };

static double slack_s;
static timer_set *long_running[TRIALS], *own, *rivals;
static int64_t began_ns, all_running_ns, trial_began_ns;
static int trial;
static double own_total;
static bool rival_is_right = true;

static double seconds_since(int64_t then_ns)
{
    return (double)(fx_real_steady_ns() - then_ns) / 1e9;
}

/* One step of an object's life each time, so that the halted call meets every one of them. */
static void rival(void)
{
    static int turn;
    static int64_t made_ns;
    switch (turn++ % 4) {
    case 0:
        made_ns = fx_real_steady_ns();
        rivals = timers_new(SYSTEM_TYPE);
        rival_is_right &= timers_get(rivals, 0) == 0;
        break;
    case 1:
        rival_is_right &= timers_set(rivals, 0, START_CALL) == rivals;
        rival_is_right &= timers_set(rivals, 0, STOP_CALL) == rivals;
        break;
    case 2:
        rival_is_right &= timers_get(rivals, 0) >= -slack_s;
        rival_is_right &= timers_get(rivals, 0) <= 1.01 * seconds_since(made_ns) + slack_s;
        break;
    default:
        timers_destroy(rivals);
        rivals = NULL;
    }
}

static void take_next(void)
{
    own = trial < TRIALS ? long_running[trial++] : NULL;
    trial_began_ns = fx_real_steady_ns();
}

static void stop_and_get(void)
{
    if (own != NULL) {
        timers_set(own, 0, STOP_CALL);
        own_total = timers_get(own, 0);
    }
}

static bool total_is_right(void)
{
    const double least_s = (double)(trial_began_ns - all_running_ns) / 1e9;
    const double most_s = seconds_since(began_ns);
    const bool is_within = own_total >= 0.99 * least_s - slack_s && own_total <= 1.01 * most_s + slack_s;
    return rival_is_right && (own == NULL || is_within);
}

static void do_nothing(void)
{
}

static void renew(void)
{
    timers_destroy(own);
    own = timers_new(SYSTEM_TYPE);
}

static bool is_an_object_apart(void)
{
    return rival_is_right && own != NULL && own != rivals && timers_get(own, 0) == 0;
}

int main(int argc, char **argv)
{
    static const fx_race stopping = {take_next, stop_and_get, rival, total_is_right, 5000};
    static const fx_race renewing = {do_nothing, renew, rival, is_an_object_apart, 5000};
    fx_begin(argc, argv);
    fx_require_stepping();
    slack_s = (double)(fx_param("tick_ns") + fx_param("real_slack_ns")) / 1e9;
    if (fx_param_is("call", "stop")) {
        began_ns = fx_real_steady_ns();
        for (int i = 0; i < TRIALS; i++) {
            long_running[i] = timers_set(timers_new(SYSTEM_TYPE), 0, START_CALL);
        }
        all_running_ns = fx_real_steady_ns();
        fx_real_sleep_ns((int64_t)(3 * slack_s * 1e9));
    }
    FX_STRING("goes_wrong_with", fx_interleave(fx_param_is("call", "stop") ? &stopping : &renewing));
    for (int i = 0; i < TRIALS; i++) {
        timers_destroy(long_running[i]);
    }
    timers_destroy(fx_param_is("call", "stop") ? NULL : own);
    timers_destroy(rivals);
    return fx_end();
}
