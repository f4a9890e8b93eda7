/* Reads one time function between two readings of the system's clocks, around real work. */
#include <thread_api.h> /* First, to prove that it stands alone. */

#include <unistd.h>
#if !defined(_WIN32)
#include <sys/wait.h>
#endif

#include "fx_atomic.h"
#include "ledger/leaks.h"
#include "readers.h"
#include "scenario.h"

static meter main_meter;

static bool is_brief;
static fx_atomic inexact_readings;

static int64_t work_of_ticks(int count)
{
    return in_ticks(count) / (is_brief ? 8 : 1);
}

static void note_sample(sample taken)
{
    enum { ROUNDING_NS = 2000 };
    const fx_cpu error = sample_error(&taken);
    fx_atomic_add(&inexact_readings, error.user_ns / ROUNDING_NS != 0 || error.system_ns / ROUNDING_NS != 0 ||
                                         error.total_ns / ROUNDING_NS != 0);
    observe_sample(taken);
}

static void observe_now(const meter *own)
{
    note_sample(take_sample(own));
}

/* More than the two ticks that a reading may be off by, in each part that the function tells apart. */
static void work(reader which)
{
    fx_burn_user(witness_for(which), work_of_ticks(3));
    if (gives_system(which)) {
        fx_burn_system(witness_for(which), work_of_ticks(3));
    }
}

static void own_work(void)
{
    const fx_witness witness = witness_for(main_meter.which);
    observe_now(&main_meter);
    fx_burn_user(witness, work_of_ticks(4));
    observe_now(&main_meter);
    fx_burn_system(witness, work_of_ticks(5));
    observe_now(&main_meter);
}

static void asleep(void)
{
    observe_now(&main_meter);
    fx_sleep_ms(in_ticks(6) / 1000000);
    observe_now(&main_meter);
}

typedef struct {
    bool works;
    fx_gate ready, released;
} neighbour;

static void be_neighbour(void *argument)
{
    neighbour *self = argument;
    const meter own = attached_meter(main_meter.which);
    observe_now(&own);
    if (self->works) {
        work(own.which);
        observe_now(&own);
    }
    fx_gate_open(&self->ready);
    fx_gate_wait(&self->released);
    detach_meter(&own);
}

/* The second neighbour may inherit the first one's handle, stack and pthread_t, but not its time. */
static void neighbours(void)
{
    for (int turn = 0; turn < 2; turn++) {
        neighbour other = {turn == 0, FX_GATE_INIT, FX_GATE_INIT};
        fx_thread thread;
        fx_thread_start(&thread, be_neighbour, &other);
        fx_gate_wait(&other.ready);
        observe_now(&main_meter);
        fx_gate_open(&other.released);
        fx_thread_join(&thread);
        observe_now(&main_meter);
    }
}

/* A thread that another one reads. It is its own witness, before it blocks and after. */
typedef struct {
    omrthread_t handle;
    fx_cpu at_start, before, after;
    fx_gate ready, released;
} target;

static void work_and_block(target *self, void (*burn)(fx_witness, int64_t))
{
    self->at_start = fx_thread_cpu();
    burn(fx_thread_cpu, work_of_ticks(3));
    self->before = fx_thread_cpu();
    fx_gate_open(&self->ready);
    fx_gate_wait(&self->released);
    self->after = fx_thread_cpu();
}

static int J9THREAD_PROC be_created_target(void *self)
{
    work_and_block(self, fx_burn_user);
    return 0;
}

static void be_attached_target(void *argument)
{
    target *self = argument;
    omrthread_attach(&self->handle);
    work_and_block(self, fx_burn_system);
    omrthread_detach(self->handle);
}

static reading read_target(const target *other)
{
    const meter with = meter_for(main_meter.which, other->handle);
    return take_reading(&with);
}

static void named_threads(void)
{
    target created = {.ready = FX_GATE_INIT, .released = FX_GATE_INIT};
    target attached = {.ready = FX_GATE_INIT, .released = FX_GATE_INIT};
    const reader which = main_meter.which;
    fx_thread thread;

    created.handle = create_joinable(J9THREAD_CATEGORY_SYSTEM_THREAD, true, be_created_target, &created);
    fx_thread_start(&thread, be_attached_target, &attached);
    fx_gate_wait(&attached.ready);
    const reading suspended = read_target(&created);
    omrthread_resume(created.handle);
    fx_gate_wait(&created.ready);
    const reading of_created = read_target(&created), of_attached = read_target(&attached);
    observe_now(&main_meter);
    fx_gate_open(&created.released);
    fx_gate_open(&attached.released);
    omrthread_join(created.handle);
    fx_thread_join(&thread);

    /* A thread that has yet to run may have no clock. */
    if ((suspended.status & ~J9THREAD_ERR_OS_ERRNO_SET) != J9THREAD_ERR_NO_SUCH_THREAD && suspended.status != -1) {
        note_sample((sample){which, {0, 0, 0}, suspended, created.at_start});
    }
    note_sample((sample){which, created.before, of_created, created.after});
    note_sample((sample){which, attached.before, of_attached, attached.after});
}

static void attach_late(void *unused)
{
    (void)unused;
    fx_burn_user(fx_thread_cpu, work_of_ticks(3));
    const meter own = attached_meter(main_meter.which);
    observe_now(&own);
    detach_meter(&own);
}

static void stay_unattached(void *unused)
{
    (void)unused;
    const meter own = meter_for(main_meter.which, NULL);
    observe_now(&own);
}

static void on_new_thread(void (*body)(void *))
{
    fx_thread thread;
    fx_thread_start(&thread, body, NULL);
    fx_thread_join(&thread);
}

static void work_before_attach(void)
{
    on_new_thread(attach_late);
}

static void unattached(void)
{
#if !defined(__linux__)
    fx_skip("OMR may crash on an unattached caller anywhere but on Linux");
#endif
    on_new_thread(stay_unattached);
}

static void child_process(void)
{
#if defined(_WIN32)
    fx_skip("Windows keeps no account of a process's children");
#else
    const pid_t child = fork();
    if (child == 0) {
        work(main_meter.which);
        _exit(0);
    }
    if (child < 0 || waitpid(child, NULL, 0) != child) {
        fx_inconclusive("the system refused a child process");
    }
    observe_now(&main_meter);
#endif
}

/* Any thread may ask for the process's times, at any time. */
static void around_the_library(void)
{
    observe_now(&main_meter);
    must_succeed(omrthread_attach(NULL), "omrthread_attach");
    on_new_thread(stay_unattached);
    omrthread_detach(NULL);
    observe_now(&main_meter);
    omrthread_shutdown_library();
    leave_library_running(); /* It may not take a second shutdown. */
    observe_now(&main_meter);
}

typedef struct {
    fx_thread thread;
    int64_t calls, drops;
    sample first, last;
} poller;

static fx_gate polling_starts = FX_GATE_INIT;

/* Readings that never drop and end within the witness's are all right, so only the ends need one. */
static void poll_clock(void *argument)
{
    poller *self = argument;
    const meter own = attached_meter(main_meter.which);
    fx_gate_wait(&polling_starts);
    self->first = self->last = take_sample(&own);
    for (int64_t call = 1; call <= self->calls && self->last.got.status == 0; call++) {
        const fx_cpu previous = self->last.got.cpu;
        if (call == self->calls) {
            self->last = take_sample(&own);
        } else {
            self->last.got = take_reading(&own);
        }
        const fx_cpu now = self->last.got.cpu;
        self->drops +=
            now.user_ns < previous.user_ns || now.system_ns < previous.system_ns || now.total_ns < previous.total_ns;
    }
    detach_meter(&own);
}

static void polling(void)
{
    static poller pollers[8];
    const int64_t count = fx_param("threads");
    int64_t drops = 0;
    if (count > (int64_t)COUNT_OF(pollers)) {
        fx_broken("too many threads", fx_param_text("threads"));
    }
    for (int i = 0; i < count; i++) {
        pollers[i].calls = fx_param("calls");
        fx_thread_start(&pollers[i].thread, poll_clock, &pollers[i]);
    }
    fx_gate_open(&polling_starts);
    for (int i = 0; i < count; i++) {
        fx_thread_join(&pollers[i].thread);
        note_sample(pollers[i].first);
        note_sample(pollers[i].last);
        drops += pollers[i].drops;
    }
    FX_INT("drops", drops);
}

static void read_once(void *unused)
{
    (void)unused;
    take_reading(&main_meter);
}

static void resources(void)
{
    fx_observe_leaks(read_once, NULL, fx_param("calls"), 0);
}

int main(int argc, char **argv)
{
    static const scenario scenarios[] = {
        {"own_work", own_work},           {"asleep", asleep},         {"neighbours", neighbours},
        {"named_threads", named_threads}, {"unattached", unattached}, {"work_before_attach", work_before_attach},
        {"child_process", child_process}, {"polling", polling},       {"resources", resources},
        {"around_the_library", around_the_library},
    };
    fx_begin(argc, argv);
    begin_samples();
    main_meter = attached_meter(chosen_reader());
    const bool is_supported = meter_answers(&main_meter);
    if (fx_param_is("scenario", "null_output")) {
        FX_INT("null_status", omrthread_get_process_times(NULL));
    } else if (is_supported) {
        /* Readings that stay right to the microsecond show as much after brief work. Any others get it in full. */
        is_brief = fx_param_or("tries_brief_work", false);
        run_scenario(scenarios, COUNT_OF(scenarios));
        if (is_brief && fx_atomic_get(&inexact_readings) > 0) {
            is_brief = false;
            run_scenario(scenarios, COUNT_OF(scenarios));
        }
    }
    return shut_down_and_end(main_meter.thread != NULL);
}
