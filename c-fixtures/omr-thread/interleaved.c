/* Halts one call between its instructions while another thread makes a rival call, and checks both afterwards. */
#include <thread_api.h>

#include "following.h"
#include "scenario.h"
#include "scripted/trap.h"
#include "stepping/interleave.h"
#include "stepping/step.h"

/* OMR gives these bits no meaning. */
enum { OWN_FLAG = 0x40000000, RIVALS_FLAG = 0x20000000 };
enum { ENOUGH_RIVALS = 5000 };
#define STINT_NS INT64_C(1000000000000)

static omrthread_t own, rivals;
static omrthread_attr_t own_attr, rivals_attr;
static bool rival_is_right = true;

static void do_nothing(void)
{
}

static void attach_rival(void)
{
    if (omrthread_self() == NULL) {
        must_succeed(omrthread_attach_ex(&rivals, &rivals_attr), "omrthread_attach_ex");
    }
}

static uintptr_t own_flag, rivals_flag;

static void flip_rivals_flag(void)
{
    attach_rival();
    const uintptr_t before = (rivals_flag ? omrthread_lib_clear_flags : omrthread_lib_set_flags)(RIVALS_FLAG);
    rival_is_right &= (before & RIVALS_FLAG) == rivals_flag;
    rivals_flag ^= RIVALS_FLAG;
}

static void raise_own_flag(void)
{
    omrthread_lib_set_flags(own_flag = OWN_FLAG);
}

static void lower_own_flag(void)
{
    omrthread_lib_clear_flags(OWN_FLAG);
    own_flag = 0;
}

static bool flags_are_right(void)
{
    return rival_is_right && (omrthread_lib_get_flags() & (OWN_FLAG | RIVALS_FLAG)) == (own_flag | rivals_flag);
}

/* Both threads change one flag the same way, so exactly one of them finds it unchanged. */
static bool contest_sets;
static size_t own_wins, rivals_wins;

static void reset_contest(void)
{
    contest_sets = fx_param_is("call", "set_one_flag");
    (contest_sets ? omrthread_lib_clear_flags : omrthread_lib_set_flags)(OWN_FLAG);
    own_wins = rivals_wins = 0;
}

static bool wins_contest(void)
{
    return contest_sets ? !(omrthread_lib_set_flags(OWN_FLAG) & OWN_FLAG) : omrthread_lib_clear_flags(OWN_FLAG) & OWN_FLAG;
}

static void contest(void)
{
    own_wins += wins_contest();
}

static void contest_too(void)
{
    attach_rival();
    rivals_wins += wins_contest();
}

static bool one_has_won(void)
{
    return own_wins + rivals_wins == 1;
}

static void come_or_go(void)
{
    if (rivals == NULL) {
        must_succeed(omrthread_attach_ex(&rivals, &rivals_attr), "omrthread_attach_ex");
        return;
    }
    rival_is_right &= omrthread_self() == rivals && omrthread_get_category(rivals) == USER_CATEGORY(1);
    omrthread_detach(rivals);
    rivals = NULL;
}

static void attach_anew(void)
{
    omrthread_detach(own);
    must_succeed(omrthread_attach_ex(&own, &own_attr), "omrthread_attach_ex");
}

static bool handles_are_apart(void)
{
    return rival_is_right && own != rivals && omrthread_self() == own
           && omrthread_get_category(own) == USER_CATEGORY(0)
           && (rivals == NULL || omrthread_get_category(rivals) == USER_CATEGORY(1));
}

static omrthread_t suspended;
static intptr_t own_resumes, rivals_resumes;

static int J9THREAD_PROC end_at_once(void *unused)
{
    (void)unused;
    return 0;
}

static void create_suspended(void)
{
    suspended = create_joinable(USER_CATEGORY(2), true, end_at_once, NULL);
    rivals_resumes = 0;
}

static void resume(void)
{
    own_resumes = omrthread_resume(suspended);
}

static void resume_too(void)
{
    attach_rival();
    rivals_resumes += omrthread_resume(suspended);
}

/* Both may find it suspended: OMR looks before it takes the thread's lock. */
static bool a_resume_counted(void)
{
    return own_resumes + rivals_resumes >= 1 && omrthread_join(suspended) == 0;
}

static int64_t own_stints, rivals_stints, stints_before;
static J9ThreadsCpuUsage answer;
static intptr_t own_status;

static void work(void)
{
    fx_pretend_on_thread(STINT_NS, 0);
    stints_before = ++own_stints + rivals_stints;
}

/* Both threads move between the same two categories, so they book to the same totals. */
static void change_category(void)
{
    own_status = omrthread_set_category(own, USER_CATEGORY(own_stints % 2), J9THREAD_TYPE_SET_MODIFY);
}

static void ask(void)
{
    own_status = omrthread_get_jvm_cpu_usage_info(&answer);
}

static void work_and_change_category(void)
{
    attach_rival();
    fx_pretend_on_thread(STINT_NS, 0);
    rival_is_right &= omrthread_set_category(rivals, USER_CATEGORY(rivals_stints++ % 2), J9THREAD_TYPE_SET_MODIFY) == 0;
}

static bool answer_holds_stints_from(int64_t least)
{
    const int64_t stint_us = STINT_NS / 1000, stints = (answer.applicationCpuTime + stint_us / 2) / stint_us;
    return rival_is_right && own_status == 0 && least <= stints && stints <= own_stints + rivals_stints;
}

static bool answer_is_possible(void)
{
    return answer_holds_stints_from(stints_before);
}

static bool all_work_is_booked(void)
{
    return omrthread_get_jvm_cpu_usage_info(&answer) == 0 && answer_holds_stints_from(own_stints + rivals_stints);
}

static meter own_meter, rivals_meter;
static sample taken;

static void look_before(void)
{
    taken = (sample){.which = own_meter.which, .before = witness_for(own_meter.which)()};
}

static void read_time(void)
{
    taken.got = take_reading(&own_meter);
}

static void read_rivals_time(void)
{
    attach_rival();
    rivals_meter.thread = rivals;
    const sample rivals_sample = take_sample(&rivals_meter);
    rival_is_right &= is_near(&rivals_sample);
}

static bool time_is_own(void)
{
    taken.after = witness_for(own_meter.which)();
    return rival_is_right && is_near(&taken);
}

static const struct {
    const char *call;
    fx_race race;
} races[] = {
    {"set_flags", {lower_own_flag, raise_own_flag, flip_rivals_flag, flags_are_right, ENOUGH_RIVALS}},
    {"clear_flags", {raise_own_flag, lower_own_flag, flip_rivals_flag, flags_are_right, ENOUGH_RIVALS}},
    {"set_one_flag", {reset_contest, contest, contest_too, one_has_won, ENOUGH_RIVALS}},
    {"clear_one_flag", {reset_contest, contest, contest_too, one_has_won, ENOUGH_RIVALS}},
    {"attach", {do_nothing, attach_anew, come_or_go, handles_are_apart, ENOUGH_RIVALS}},
    {"resume", {create_suspended, resume, resume_too, a_resume_counted, ENOUGH_RIVALS}},
    {"set_category", {work, change_category, work_and_change_category, all_work_is_booked, ENOUGH_RIVALS}},
    {"query", {work, ask, work_and_change_category, answer_is_possible, ENOUGH_RIVALS}},
    {"read", {look_before, read_time, read_rivals_time, time_is_own, ENOUGH_RIVALS}},
};

/* False if the platform refuses the call. */
static bool set_the_scene(void)
{
    if (fx_param_is("call", "read")) {
        own_meter = meter_for(chosen_reader(), own);
        rivals_meter = meter_for(chosen_reader(), NULL);
        begin_samples();
        if (!meter_answers(&own_meter)) {
            return false;
        }
        /* Either kind of work tells the two threads' times apart. */
        if (!follows_script(&own_meter)) {
            fx_burn_user(fx_thread_cpu, in_ticks(10));
        }
    } else if (fx_has_param("traps_clock_reads")) {
        if (fx_param("traps_clock_reads")) {
            fx_clock_trap();
        }
        omrthread_lib_enable_cpu_monitor(own);
        ask();
        FX_INT("first_status", own_status);
        return own_status == 0;
    }
    return true;
}

int main(int argc, char **argv)
{
    size_t chosen = 0;
    fx_begin(argc, argv);
    fx_require_stepping();
    while (!fx_param_is("call", races[chosen].call)) {
        if (++chosen == COUNT_OF(races)) {
            fx_broken("no such call to halt", fx_param_text("call"));
        }
    }
    must_succeed(omrthread_init_library(), "omrthread_init_library");
    own_attr = joinable_attributes(USER_CATEGORY(0));
    rivals_attr = joinable_attributes(USER_CATEGORY(1));
    must_succeed(omrthread_attach_ex(&own, &own_attr), "omrthread_attach_ex");
    if (set_the_scene()) {
        FX_STRING("goes_wrong_with", fx_interleave(&races[chosen].race));
    }
    leave_library_running(); /* The rival's thread has ended without a detach. */
    return fx_end();
}
