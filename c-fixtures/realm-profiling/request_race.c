/* Halts a submission or a destruction between its instructions, while another thread submits
 * operations of the same kind, or triggers the event that the submission is to wait for. */
#include <realm/realm_c.h>

#include "shared/rounds.h"
#include "stepping/interleave.h"

static enum { SUBMISSIONS, TRIGGER, DESTRUCTION } against;
static realm_user_event_t gate = REALM_NO_EVENT;
static bool is_triggered;
static size_t rounds;
static round_answers totals;

static void prepare(void)
{
    rounds = 1;
    round_describe(0);
    if (against == TRIGGER) {
        gate = new_user_event();
        is_triggered = false;
    } else if (against == DESTRUCTION) {
        round_submit(0, true, REALM_NO_EVENT);
        await_event(round_operations[0].event);
    }
}

static void go_slowly(void)
{
    if (against == DESTRUCTION) {
        REQUIRE(realm_region_instance_destroy(session.runtime, round_operations[0].instances[0], REALM_NO_EVENT));
    } else {
        round_submit(0, true, gate);
    }
}

static void trigger_once(void)
{
    if (!is_triggered) {
        is_triggered = true;
        trigger(gate);
    }
}

static void submit_meanwhile(void)
{
    round_describe(rounds);
    round_submit(rounds++, true, REALM_NO_EVENT);
}

static bool each_is_answered(void)
{
    if (against == TRIGGER) {
        trigger_once();
    }
    for (size_t round = against == DESTRUCTION; round_prototype.kind == INSTANCE && round < rounds; round++) {
        operation_finish(&round_operations[round]);
    }
    drain_cpus();
    await_count(&session.responses, rounds);
    totals = (round_answers){0};
    round_collect(&totals);
    return totals.responses == rounds && totals.answered == rounds && totals.wrong_responses == 0;
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    against = fx_param_is("race", "trigger") ? TRIGGER : fx_param_is("race", "destruction") ? DESTRUCTION : SUBMISSIONS;
    session_start();
    operation_prepare(&round_prototype, fx_param_text("operation"));
    const fx_race race = {prepare, go_slowly, against == TRIGGER ? trigger_once : submit_meanwhile, each_is_answered,
                          against == TRIGGER ? 1 : MOST_ROUNDS - 1};
    FX_STRING("goes_wrong_with", fx_interleave(&race));
    FX_UINT("submitted", rounds);
    round_observe(totals);
    session_stop();
    return fx_end();
}
