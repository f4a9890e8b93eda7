/* The calls that give a thread a handle, run it and end it. */
#include <omrthread.h> /* First, to prove that it stands alone. */

#if defined(_WIN32)
#include <windows.h>
#endif

#include "guarded_heap.h"
#include "kernel_thread.h"
#include "ledger/leaks.h"
#include "readers.h"
#include "scenario.h"
#include "witness/ended.h"

enum { PATIENCE_MS = 20000, GRACE_MS = 40 };

static omrthread_t main_thread;

/* What a created thread finds. It blocks between `started` and `finished`. */
static struct {
    omrthread_t handle, handle_at_start, self, attached_as, self_after_detach;
    void *argument;
    uintptr_t category, kernel_id;
    pthread_t pthread;
    intptr_t own_join;
    fx_cpu before;
    fx_gate started, released, finished;
} worker = {.started = FX_GATE_INIT, .released = FX_GATE_INIT, .finished = FX_GATE_INIT};

static int J9THREAD_PROC introduce(void *argument)
{
    worker.handle_at_start = worker.handle;
    worker.argument = argument;
    worker.self = omrthread_self();
    worker.category = worker.self == NULL ? 0 : omrthread_get_category(worker.self);
    worker.kernel_id = own_kernel_id();
    worker.pthread = pthread_self();
    fx_gate_open(&worker.started);
    fx_gate_wait(&worker.released);
    fx_gate_open(&worker.finished);
    return 42;
}

static void attach_main(void)
{
    must_succeed(omrthread_attach(&main_thread), "omrthread_attach");
}

static void start_joinable(omrthread_entrypoint_t body)
{
    attach_main();
    omrthread_attr_t attr = joinable_attributes(J9THREAD_CATEGORY_SYSTEM_THREAD);
    must_succeed(omrthread_create_ex(&worker.handle, &attr, 0, body, NULL), "omrthread_create_ex");
    omrthread_attr_destroy(&attr);
    fx_gate_wait(&worker.started);
}

static intptr_t attach_by_choice(omrthread_t *handle)
{
    return fx_param_is("call", "attach") ? omrthread_attach(handle)
                                         : omrthread_attach_ex(handle, J9THREAD_ATTR_DEFAULT);
}

static void initialise(void)
{
    FX_INT("first", omrthread_init_library());
    FX_BOOL("attached_by_init", omrthread_self() != NULL);
    attach_main();
    FX_INT("second", omrthread_init_library());
    FX_BOOL("handle_survives", omrthread_self() == main_thread);
}

static void after_shutdown(void)
{
    attach_main();
    omrthread_detach(main_thread);
    omrthread_shutdown_library();
    leave_library_running(); /* It may not take a second shutdown. */
    FX_INT("init_status", omrthread_init_library());
    FX_INT("attach_status", omrthread_attach(&main_thread));
}

static void attach_counted(void)
{
    omrthread_t *first = fx_guarded(sizeof *first);
    int64_t faults = 0;
    FX_INT("first", attach_by_choice(first));
    FX_BOOL("has_handle", *first != NULL && omrthread_self() == *first);
    FX_INT("category", omrthread_get_category(*first));
    for (int64_t depth = 1; depth < fx_param("depth"); depth++) {
        omrthread_t again = *first;
        faults += attach_by_choice(depth % 2 ? NULL : &again) != 0 || again != *first;
    }
    FX_INT("wrong_repeats", faults);
    int64_t detaches = 0;
    while (omrthread_self() != NULL && detaches <= fx_param("depth")) {
        omrthread_detach(detaches++ % 2 ? NULL : *first);
    }
    FX_INT("detaches", detaches);
    FX_INT("second", attach_by_choice(NULL));
    FX_BOOL("attached_again", omrthread_self() != NULL);
}

static void attach_plain_thread(void *unused)
{
    (void)unused;
    FX_BOOL("attached_at_birth", omrthread_self() != NULL);
    FX_INT("errno_unattached", omrthread_get_os_errno());
    omrthread_attach(&worker.handle);
    FX_INT("errno_attached", omrthread_get_os_errno());
    introduce(NULL);
    omrthread_detach(worker.handle);
}

static void observe_identity(void)
{
    FX_BOOL("worker_knows_itself", worker.self != NULL && worker.self == worker.handle);
    FX_BOOL("handles_differ", worker.handle != main_thread);
    FX_BOOL("main_knows_itself", omrthread_self() == main_thread);
    if (fx_provides("omrthread_get_osId")) {
        FX_UINT("main_id", omrthread_get_osId(main_thread));
        FX_UINT("worker_id", omrthread_get_osId(worker.handle));
        FX_UINT("main_kernel_id", own_kernel_id());
        FX_UINT("worker_kernel_id", worker.kernel_id);
    }
    if (fx_provides("omrthread_get_handle")) {
        const uintptr_t handle = omrthread_get_handle(worker.handle);
#if defined(_WIN32)
        FX_BOOL("system_handle_matches", GetThreadId((HANDLE)handle) == worker.kernel_id);
#elif defined(__MVS__)
        FX_BOOL("system_handle_matches", handle != omrthread_get_handle(main_thread)); /* pthread_t is a structure. */
#else
        FX_BOOL("system_handle_matches", handle == (uintptr_t)worker.pthread);
#endif
    }
    fx_gate_open(&worker.released);
}

static void attached_identity(void)
{
    fx_thread thread;
    attach_main();
    fx_thread_start(&thread, attach_plain_thread, NULL);
    fx_gate_wait(&worker.started);
    observe_identity();
    fx_thread_join(&thread);
}

static void created_identity(void)
{
    start_joinable(introduce);
    observe_identity();
    omrthread_join(worker.handle);
}

/* The parameter, with the top bit of a word added if `widened` names it. */
static uintptr_t word_param(const char *name)
{
    return (uintptr_t)fx_param(name) | (fx_param_is("widened", name) ? ~(UINTPTR_MAX >> 1) : 0);
}

static intptr_t create_by_choice(omrthread_t *handle, uintptr_t suspend)
{
    if (fx_param_is("call", "create")) {
        return omrthread_create(handle, 0, word_param("priority"), suspend, introduce, &worker);
    }
    if (!fx_param_or("detached_again", false)) {
        return omrthread_create_ex(handle, J9THREAD_ATTR_DEFAULT, suspend, introduce, &worker);
    }
    omrthread_attr_t attr = joinable_attributes(J9THREAD_CATEGORY_SYSTEM_THREAD);
    omrthread_attr_set_detachstate(&attr, J9THREAD_CREATE_DETACHED);
    const intptr_t status = omrthread_create_ex(handle, &attr, suspend, introduce, &worker);
    omrthread_attr_destroy(&attr);
    return status;
}

static void create(void)
{
    const uintptr_t suspend = word_param("suspend");
    omrthread_t *handle = fx_param("wants_handle") ? &worker.handle : NULL;
    attach_main();
    const intptr_t status = create_by_choice(handle, suspend);
    FX_INT("created", status);
    if (status == 0 && suspend) {
        FX_BOOL("ran_while_suspended", opens_within_ms(&worker.started, GRACE_MS));
        FX_INT("first_resume", omrthread_resume(worker.handle));
    }
    const bool ran = opens_within_ms(&worker.started, status == 0 ? PATIENCE_MS : GRACE_MS);
    FX_BOOL("ran", ran);
    if (!ran) {
        if (status == 0) {
            leave_library_running();
        }
        return;
    }
    FX_BOOL("got_argument", worker.argument == &worker);
    FX_BOOL("handle_stored_first", worker.self != NULL && (handle == NULL || worker.handle_at_start == worker.self));
    FX_INT("category", worker.category);
    FX_INT("idle_resume", omrthread_resume(worker.self));
    /* A join that wrongly waits would hang: the thread stays blocked, so that its handle stays valid. */
    if (fx_param_or("joins", false)) {
        FX_INT("join_status", omrthread_join(worker.self));
    }
    fx_gate_open(&worker.released);
    if (!await_gone(worker.kernel_id)) {
        leave_library_running();
    }
}

static int J9THREAD_PROC linger(void *unused)
{
    (void)unused;
    worker.self = omrthread_self();
    worker.own_join = omrthread_join(worker.self);
    omrthread_attach(&worker.attached_as);
    omrthread_detach(worker.attached_as);
    worker.self_after_detach = omrthread_self();
    fx_gate_open(&worker.started);
    fx_sleep_ms(2 * GRACE_MS);
    fx_gate_open(&worker.finished);
    return 42;
}

static void join(void)
{
    start_joinable(linger);
    FX_INT("join_status", omrthread_join(worker.handle));
    FX_BOOL("had_finished", opens_within_ms(&worker.finished, 0));
    FX_INT("join_null", omrthread_join(NULL));
    FX_INT("join_self", worker.own_join);
    FX_INT("join_attached_self", omrthread_join(main_thread));
    FX_BOOL("attach_gives_own_handle", worker.attached_as == worker.self);
    FX_BOOL("handle_survives", worker.self_after_detach == worker.self);
}

static int J9THREAD_PROC work_and_end(void *unused)
{
    (void)unused;
    if (omrthread_get_cpu_time(omrthread_self()) >= 0) {
        fx_burn_user(fx_thread_cpu, in_ticks(3));
        worker.before = fx_thread_cpu();
    }
    worker.kernel_id = own_kernel_id();
    fx_gate_open(&worker.started);
    return 0;
}

static void observe_bystanders_errno(void *unused)
{
    (void)unused;
    omrthread_attach(NULL);
    FX_INT("bystanders_errno", omrthread_get_os_errno());
    omrthread_detach(NULL);
}

static void ended_thread(void)
{
    start_joinable(work_and_end);
    await_gone(worker.kernel_id);
    const meter with = meter_for(chosen_reader(), worker.handle);
    const reading got = take_reading(&with);
    if (fx_param_or("judges_the_time", false) && got.status == 0 && got.cpu.total_ns == 0) {
        fx_demand_times_of_ended_threads();
    }
    FX_INT("ended_status", got.status);
    FX_BOOL("wrote_output", got.wrote_output);
    FX_INT("final_off_by_ns",
           got.status != 0 ? 0 : fx_off_by(got.cpu.total_ns, worker.before.total_ns, fx_process_cpu().total_ns));
    if (fx_provides("omrthread_get_os_errno")) {
        fx_thread bystander;
        FX_INT("os_errno", omrthread_get_os_errno());
        fx_thread_start(&bystander, observe_bystanders_errno, NULL);
        fx_thread_join(&bystander);
    }
    FX_INT("join_status", omrthread_join(worker.handle));
}

static void sleep_for(void)
{
    attach_main();
    const int64_t start_ns = fx_wall_ns();
    FX_INT("slept", omrthread_sleep(fx_param("sleep_ms")));
    FX_INT("elapsed_ns", fx_wall_ns() - start_ns);
}

static void idle_sleep(void)
{
    attach_main();
    omrthread_sleep(1); /* An emulator charges for the first pass through any code. */
    const int64_t cpu_ns = fx_process_cpu().total_ns;
    omrthread_sleep(fx_param("sleep_ms"));
    FX_INT("spent_ns", fx_process_cpu().total_ns - cpu_ns);
}

static void sleep_on_and_on(void *unused)
{
    (void)unused;
    omrthread_attach(NULL);
    fx_gate_open(&worker.started);
    omrthread_sleep(fx_param("sleep_ms"));
    fx_gate_open(&worker.finished);
}

static void long_sleep(void)
{
    static fx_thread thread;
    attach_main();
    fx_thread_start(&thread, sleep_on_and_on, NULL);
    fx_gate_wait(&worker.started);
    FX_BOOL("woke", opens_within_ms(&worker.finished, 2 * GRACE_MS));
    leave_library_running();
}

static void yield(void)
{
    attach_main();
    for (int i = 0; i < 3; i++) {
        omrthread_yield();
    }
    FX_BOOL("handle_survives", omrthread_self() == main_thread);
}

static int J9THREAD_PROC do_nothing(void *unused)
{
    (void)unused;
    return 0;
}

static void create_and_join(void *unused)
{
    (void)unused;
    omrthread_join(create_joinable(J9THREAD_CATEGORY_SYSTEM_THREAD, false, do_nothing, NULL));
}

static void detach_and_attach(void *unused)
{
    (void)unused;
    omrthread_detach(main_thread);
    attach_main();
}

static int J9THREAD_PROC sign_in(void *unused)
{
    (void)unused;
    worker.kernel_id = own_kernel_id();
    fx_gate_open(&worker.started);
    return 0;
}

static void create_and_forget(void *unused)
{
    (void)unused;
    pthread_mutex_lock(&worker.started.lock);
    worker.started.is_open = false;
    pthread_mutex_unlock(&worker.started.lock);
    must_succeed(omrthread_create(NULL, ROOMY_STACK, J9THREAD_PRIORITY_NORMAL, 0, sign_in, NULL), "omrthread_create");
    fx_gate_wait(&worker.started);
    if (!await_gone(worker.kernel_id)) {
        leave_library_running();
    }
}

static void be_refused(void *unused)
{
    (void)unused;
    omrthread_create(NULL, 0, J9THREAD_PRIORITY_MAX + 1, 0, do_nothing, NULL);
}

static void heap(void)
{
    attach_main();
    fx_observe_leaks(fx_param_is("call", "attach")    ? detach_and_attach
                     : fx_param_is("call", "create")  ? create_and_forget
                     : fx_param_is("call", "refused") ? be_refused
                                                      : create_and_join,
                     NULL, fx_param("rounds"), 0);
}

int main(int argc, char **argv)
{
    static const scenario scenarios[] = {
        {"initialise", initialise},
        {"after_shutdown", after_shutdown},
        {"attach_counted", attach_counted},
        {"attached_identity", attached_identity},
        {"created_identity", created_identity},
        {"create", create},
        {"join", join},
        {"ended_thread", ended_thread},
        {"sleep", sleep_for},
        {"idle_sleep", idle_sleep},
        {"long_sleep", long_sleep},
        {"yield", yield},
        {"heap", heap},
    };
    fx_begin(argc, argv);
    if (!fx_param_is("scenario", "heap")) {
        fx_guard_heap();
    }
    run_scenario(scenarios, COUNT_OF(scenarios));
    return shut_down_and_end(true);
}
