/* Plays a script against category accounting. A step is "THREAD VERB [CATEGORY [WORD]]", where THREAD is
 * main or a letter, and the category "chosen" stands for the parameter `category`. See `verbs` below.
 * Work is pretended if the parameter `follows_libc_clocks` is true, which makes it free. Otherwise it is real. */
#include "clock_hooks.h"

#include <setjmp.h>
#include <signal.h>

#include "actors.h"
#include "ledger.h"

enum { MS = 1000000, CROWD = 260, RACERS = 4, LAPS = 500 };
static const int64_t DAY = (int64_t)86400 * 1000 * MS;

static actor main_actor, lettered[26], crowd[CROWD];
static int step_category;
static char step_word[16];
static int64_t stint_ns;

static struct {
    bool refused;
    int64_t answers, drops;
    J9ThreadsCpuUsage last;
    int64_t last_before_ns, last_after_ns;
} history;

static void note_status(intptr_t status)
{
    /* Where there is no thread clock, changing a category may fail too. */
    if (status != 0 && !history.refused) {
        FX_INT("failed_steps", status);
    }
}

static void create(actor *fresh)
{
    start_actor(fresh, use_category(step_category));
}

static void start(actor *fresh)
{
    start_actor(fresh, 0);
}

static void attach(actor *self)
{
    omrthread_attr_t attr = joinable_attributes(use_category(step_category));
    must_succeed(omrthread_attach_ex(&self->handle, &attr), "omrthread_attach_ex");
    omrthread_attr_destroy(&attr);
}

static void detach(actor *self)
{
    omrthread_detach(self->handle);
}

static void enable(actor *self)
{
    J9ThreadsCpuUsage usage;
    omrthread_lib_enable_cpu_monitor(self->handle);
    history.refused = omrthread_get_jvm_cpu_usage_info(&usage) == -J9THREAD_ERR_USAGE_RETRIEVAL_ERROR;
}

static void flag(actor *self)
{
    (void)self;
    (strcmp(step_word, "off") == 0 ? omrthread_lib_clear_flags : omrthread_lib_set_flags)(J9THREAD_LIB_FLAG_ENABLE_CPU_MONITOR);
}

/* The word is the type: modify by default. */
static void set(actor *subject)
{
    const uintptr_t type = strcmp(step_word, "create") == 0   ? J9THREAD_TYPE_SET_CREATE
                           : strcmp(step_word, "attach") == 0 ? J9THREAD_TYPE_SET_ATTACH
                           : strcmp(step_word, "loan") == 0   ? J9THREAD_TYPE_SET_GC
                                                              : J9THREAD_TYPE_SET_MODIFY;
    note_status(omrthread_set_category(subject->handle, use_category(step_category), type));
}

static void set_invalid(actor *subject)
{
    note_status(omrthread_set_category(subject->handle, 0x6100, J9THREAD_TYPE_SET_MODIFY) + 1);
}

static int64_t spend(int64_t amount_ns)
{
    if (history.refused) {
        return 0;
    }
    if (fx_param("follows_libc_clocks")) {
        const int64_t system_ns = amount_ns / 2000 * 1000;
        pretend_to_work(amount_ns - system_ns, system_ns);
        return amount_ns;
    }
    const int64_t before_ns = fx_thread_cpu().total_ns;
    fx_burn_user(fx_thread_cpu, amount_ns / 2);
    fx_burn_system(fx_thread_cpu, amount_ns / 2);
    return fx_thread_cpu().total_ns - before_ns;
}

/* The category is where the work belongs. The word may be "uncounted", "optional", or "long" for 200 days of it. */
static void work(actor *self)
{
    (void)self;
    const int64_t worked_ns = spend(stint_ns + (strcmp(step_word, "long") == 0 ? 200 * DAY : 0));
    const int64_t allowed_ns = strcmp(step_word, "uncounted") == 0 ? 0 : worked_ns;
    record_work(step_category, worked_ns, strcmp(step_word, "optional") == 0 ? 0 : allowed_ns, allowed_ns);
}

/* OMR does not write a user-defined total of zero, so those start as zeros unless the word is "poisoned". */
static intptr_t ask(J9ThreadsCpuUsage *usage)
{
    FX_POISON(*usage);
    if (strcmp(step_word, "poisoned") != 0) {
        memset(usage->applicationUserCpuTime, 0, sizeof usage->applicationUserCpuTime);
    }
    const int64_t before_ns = fx_wall_ns();
    const intptr_t status = omrthread_get_jvm_cpu_usage_info(usage);
    if (status == 0) {
        for (int i = 0; i < CATEGORY_COUNT && history.answers > 0; i++) {
            history.drops += total_us(usage, i) < total_us(&history.last, i);
        }
        history.drops += usage->timestamp < history.last.timestamp;
        history.answers++;
        history.last = *usage;
        history.last_before_ns = before_ns;
        history.last_after_ns = fx_wall_ns();
    }
    return status;
}

static void query(actor *self)
{
    (void)self;
    J9ThreadsCpuUsage *usage = fx_guarded(sizeof *usage);
    const J9ThreadsCpuUsage previous = history.last;
    const int64_t previous_before_ns = history.last_before_ns, previous_after_ns = history.last_after_ns;
    const intptr_t status = ask(usage);
    FX_INT("status", status);
    FX_INT("stray_writes", !fx_guard_intact(usage, sizeof *usage));
    if (status != 0) {
        return;
    }
    observe_totals(usage);
    FX_INT("timestamp_us", usage->timestamp);
    FX_INT("application_us", usage->applicationCpuTime);
    if (history.answers > 1) {
        FX_INT("interval_off_by_us", fx_off_by((int64_t)((uint64_t)usage->timestamp - (uint64_t)previous.timestamp),
                                               (history.last_before_ns - previous_after_ns) / 1000,
                                               (history.last_after_ns - previous_before_ns) / 1000));
    }
}

static void query_often(actor *self)
{
    J9ThreadsCpuUsage usage;
    for (int i = 0; i < 1000; i++) {
        note_status(ask(&usage));
    }
    query(self);
}

static void query_while_off(actor *self)
{
    (void)self;
    J9ThreadsCpuUsage usage;
    FX_POISON(usage);
    FX_INT("status_while_off", omrthread_get_jvm_cpu_usage_info(&usage));
    FX_BOOL("untouched_while_off", FX_IS_POISON(usage));
}

static void query_without_clocks(actor *self)
{
    (void)self;
    J9ThreadsCpuUsage usage;
    WITH_HOOKS(hooks.cpu_clocks_fail = true);
    memset(&usage, 0, sizeof usage);
    const intptr_t status = omrthread_get_jvm_cpu_usage_info(&usage);
    WITH_HOOKS(hooks.cpu_clocks_fail = false);
    FX_INT("status_without_clocks", status);
    if (status == 0) {
        observe_totals(&usage);
    }
}

static void leaks_nothing(void)
{
    J9ThreadsCpuUsage usage;
    omrthread_get_jvm_cpu_usage_info(&usage);
    omrthread_set_category(main_actor.handle, use_category(JIT), J9THREAD_TYPE_SET_MODIFY);
    omrthread_set_category(main_actor.handle, use_category(SYSTEM), J9THREAD_TYPE_SET_MODIFY);
}

static void measure_heap(actor *self)
{
    (void)self;
    FX_INT("heap_growth", steady_heap_growth(leaks_nothing, 256));
}

static void pause_briefly(actor *self)
{
    (void)self;
    fx_sleep_ms(20 * fx_param("tick_ns") / MS);
}

/* Sixty days are more than 32 bits of milliseconds. */
static void age(actor *self)
{
    if (!history.refused) {
        demand_hooks();
        const int64_t earlier_us = history.last.timestamp;
        J9ThreadsCpuUsage usage;
        WITH_HOOKS(hooks.monotonic_ns += 600 * MS);
        if (ask(&usage) == 0 && usage.timestamp - earlier_us < 500000) {
            fx_skip("the timestamp does not come from clock_gettime");
        }
        WITH_HOOKS(hooks.monotonic_ns += 60 * DAY);
    }
    query(self);
}

static void set_date_back(actor *self)
{
    (void)self;
    WITH_HOOKS(hooks.date_ns -= DAY);
}

static void gather_crowd(actor *self)
{
    (void)self;
    for (int i = 0; i < CROWD; i++) {
        step_category = i % CATEGORY_COUNT;
        create(&crowd[i]);
        perform(&crowd[i], work);
    }
}

/* Odd ones first, so that the library's list of threads gets holes. */
static void thin_crowd(actor *self)
{
    (void)self;
    for (int i = strcmp(step_word, "odd") == 0; i < CROWD; i += 2) {
        end_actor(&crowd[i]);
    }
}

static void run_laps(actor *self)
{
    for (int lap = 0; lap < LAPS; lap++) {
        const int category = USER_1 + lap % 2;
        note_status(omrthread_set_category(self->handle, use_category(category), J9THREAD_TYPE_SET_MODIFY));
        const int64_t worked_ns = spend(stint_ns);
        record_work(category, worked_ns, worked_ns, worked_ns);
    }
}

static void race(actor *self)
{
    (void)self;
    J9ThreadsCpuUsage usage;
    for (int i = 0; i < RACERS; i++) {
        create(&crowd[i]);
    }
    for (int i = 0; i < RACERS; i++) {
        hand_over(&crowd[i], run_laps);
    }
    for (int lap = 0; lap < LAPS; lap++) {
        note_status(ask(&usage));
    }
    for (int i = 0; i < RACERS; i++) {
        await(&crowd[i]);
        end_actor(&crowd[i]);
    }
}

static void recover(actor *self)
{
    (void)self;
    omrthread_get_jvm_cpu_usage_info_error_recovery();
}

#if !defined(_WIN32)
static sigjmp_buf after_query;

static void recover_and_leave(int signal_number)
{
    (void)signal_number;
    recover(NULL);
    siglongjmp(after_query, 1);
}

static void raise_signal(void)
{
    raise(SIGUSR1);
}
#endif

static fx_gate answered = FX_GATE_INIT;

static void query_and_tell(actor *self)
{
    query(self);
    fx_gate_open(&answered);
}

/* A signal ends main's query at its timestamp, and then `other` tries one. */
static void abandon_query(actor *other)
{
    demand_hooks();
#if !defined(_WIN32)
    if (sigsetjmp(after_query, 1) == 0) {
        J9ThreadsCpuUsage usage;
        signal(SIGUSR1, recover_and_leave);
        WITH_HOOKS(hooks.interruption = raise_signal);
        omrthread_get_jvm_cpu_usage_info(&usage);
        fx_skip("the timestamp does not come from clock_gettime");
    }
#endif
    hand_over(other, query_and_tell);
    FX_BOOL("next_query_returned", opens_within_ms(&answered, 5000));
    _Exit(fx_end()); /* Exit handlers could wait for a lock that was never released. */
}

static const struct {
    const char *name;
    job run;
    /* Whether main does it to the thread, rather than the thread itself. */
    bool by_main;
    /* How many stretches of work it books. */
    int stints;
} verbs[] = {
    {"create", create, true, 0},
    {"start", start, true, 0},
    {"end", end_actor, true, 0},
    {"attach", attach, false, 0},
    {"detach", detach, false, 0},
    {"enable", enable, false, 0},
    {"flag", flag, false, 0},
    {"set", set, false, 0},
    {"is-set", set, true, 0},
    {"set-invalid", set_invalid, false, 0},
    {"work", work, false, 1},
    {"query", query, false, 0},
    {"query-often", query_often, false, 0},
    {"query-while-off", query_while_off, false, 0},
    {"query-without-clocks", query_without_clocks, false, 0},
    {"measure-heap", measure_heap, false, 0},
    {"pause", pause_briefly, false, 0},
    {"age", age, false, 0},
    {"set-date-back", set_date_back, false, 0},
    {"gather-crowd", gather_crowd, true, CROWD},
    {"thin-crowd", thin_crowd, true, 0},
    {"race", race, true, RACERS * LAPS},
    {"recover", recover, false, 0},
    {"abandon-query", abandon_query, true, 0},
};

/* Sets the step's category and word, and returns its verb. */
static size_t parse_step(const char *step, actor **subject)
{
    char who[8] = "", verb[24] = "", argument[16] = "";
    step_word[0] = '\0';
    sscanf(step, "%7[a-z] %23[a-z-] %15[a-z_0-9] %15[a-z]", who, verb, argument, step_word);
    const char *name = strcmp(argument, "chosen") == 0 ? fx_param_text("category") : argument;
    for (step_category = CATEGORY_COUNT - 1; step_category > SYSTEM; step_category--) {
        if (strcmp(name, categories[step_category].name) == 0) {
            break;
        }
    }
    if (strcmp(name, categories[step_category].name) != 0) {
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
        stint_ns = 8 * stint_ns + 1234000; /* Free, so far above any overhead. */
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
            perform(subject, verbs[verb].run);
        }
    }
    FX_INT("drops", history.drops);
    FX_INT("overhead_us", overhead_us());
    return fx_end();
}
