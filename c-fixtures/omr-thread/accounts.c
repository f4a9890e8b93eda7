/* Plays a script against category accounting. A step is "THREAD VERB [CATEGORY [WORD]]", where THREAD is
 * main or a letter, and the category "chosen" stands for the parameter `category`. See `verbs` below.
 * Work is pretended if the parameter `follows_libc_clocks` is true, which makes it free. Otherwise it is real. */
#include <stdio.h>
#include <string.h>

#include "overlap_step.h"
#include "query_steps.h"
#include "scripted/trap.h"
#include "wander_step.h"

static actor lettered[26];

static const struct {
    const char *name;
    job run;
    /* Whether main does it to the thread, rather than the thread itself. */
    bool by_main;
    /* How many stretches of work it books. */
    int stints;
} verbs[] = {
    {"create", create_step, true, 0},
    {"start", start_step, true, 0},
    {"end", end_actor, true, 0},
    {"dismiss", dismiss_actor, true, 0},
    {"attach", attach_step, false, 0},
    {"detach", detach_step, false, 0},
    {"enable", enable_step, false, 0},
    {"flag", flag_step, false, 0},
    {"set", set_step, false, 0},
    {"is-set", set_step, true, 0},
    {"set-invalid", set_invalid_step, false, 0},
    {"work", work_step, false, 1},
    {"query", query_step, false, 0},
    {"query-often", query_often_step, false, 0},
    {"query-while-off", query_while_off_step, false, 0},
    {"query-without-clocks", query_without_clocks_step, false, 0},
    {"measure-heap", measure_leaks_step, false, 0},
    {"pause", pause_briefly_step, false, 0},
    {"age", age_step, false, 0},
    {"set-date-back", set_date_back_step, false, 0},
    {"gather-crowd", gather_crowd_step, true, LARGEST_CROWD},
    {"thin-crowd", thin_crowd_step, true, 0},
    {"race", race_step, true, RACERS *LAPS},
    {"overlap", overlap_step, true, OVERLAP_STINTS},
    {"wander", wander_step, true, WANDER_STINTS},
    {"recover", recover_step, false, 0},
    {"abandon-query", abandon_query_step, true, 0},
};

/* Sets the step's category and word, and returns its verb. */
static size_t parse_step(const char *step, actor **subject)
{
    char who[8] = "", verb[24] = "", argument[16] = "";
    step_word[0] = '\0';
    sscanf(step, "%7[a-z] %23[a-z-] %15[a-z_0-9] %15[a-z]", who, verb, argument, step_word);
    const char *name = strcmp(argument, "chosen") == 0 ? fx_param_text("category") : argument;
    for (step_category = CATEGORY_COUNT - 1; step_category > SYSTEM; step_category--) {
        if (strcmp(name, known_categories[step_category].name) == 0) {
            break;
        }
    }
    if (strcmp(name, known_categories[step_category].name) != 0) {
        strcpy(step_word, argument);
    }
    for (size_t i = 0; i < COUNT_OF(verbs) && who[0] != '\0'; i++) {
        if (strcmp(verb, verbs[i].name) == 0) {
            *subject = strcmp(who, "main") == 0 ? &main_actor : &lettered[strcspn("abcdefghijklmnopqrstuvwxyz", who)];
            return i;
        }
    }
    fx_broken("unknown step", step);
}

static const char *next_step(const char *step)
{
    const char *comma = strchr(step, ',');
    return comma == NULL ? NULL : comma + 1;
}

int main(int argc, char **argv)
{
    actor *subject;
    int64_t stints = 0;
    fx_begin(argc, argv);
    for (const char *step = fx_param_text("script"); step != NULL; step = next_step(step)) {
        stints += verbs[parse_step(step, &subject)].stints;
    }
    /* Each stint may be booked two ticks off, and losing any one of them must still show. */
    stint_ns = fx_param_or("stint_ns", ((2 * stints + 2) * fx_param("tick_ns")) / 1000 * 1000);
    if (fx_param("follows_libc_clocks") && !fx_has_param("stint_ns")) {
        /* Free, so far above any overhead, which a slow start-up foretells. */
        stint_ns = 8 * stint_ns + 1234000 + fx_process_cpu().total_ns / (50 * MS) * (400 * MS);
    }
    if (fx_param_or("traps_clock_reads", false) && fx_clock_trap() && fx_param("follows_libc_clocks")) {
        stint_ns -= stint_ns % (10 * MS); /* /proc cannot show a part of a tick. */
    }
    FX_INT("stints", stints);
    FX_LIST("status");
    FX_LIST("failed_steps");
    FX_LIST("stray_writes");
    FX_LIST("timestamp_us");
    FX_LIST("application_us");
    FX_LIST("interval_off_by_us");
    begin_totals();

    must_succeed(omrthread_attach(&main_actor.handle), "omrthread_attach");
    for (const char *step = fx_param_text("script"); step != NULL; step = next_step(step)) {
        const size_t verb = parse_step(step, &subject);
        if (verbs[verb].by_main) {
            verbs[verb].run(subject);
        } else {
            perform_job(subject, verbs[verb].run);
        }
    }
    FX_INT("drops", past_answers.drops);
    FX_INT("overhead_us", overhead_us());
    FX_BOOL("trapped_a_read", fx_clock_trapped_reads() > 0);
    for (size_t i = 0; i < COUNT_OF(lettered); i++) {
        retire_actor(&lettered[i]);
    }
    return shut_down_and_end(true);
}
