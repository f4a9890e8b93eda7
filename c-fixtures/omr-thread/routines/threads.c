#include "routines.h"

#include "../kernel_thread.h"

enum { WORKER_STACK = 256 * 1024 };

static void do_nothing(void *unused)
{
    (void)unused;
}

static void demand_created(const fx_life *life, intptr_t status)
{
    if (status != 0) {
        /* If the system has no thread to give, this ends the case without blaming the library. */
        fx_thread thread;
        fx_thread_start(&thread, do_nothing, NULL);
        fx_demand(life, false, "creating a thread gave %ld", (long)status);
    }
}

static uint32_t category_for(const fx_life *life)
{
    return life != NULL && life->number % 2 ? J9THREAD_CATEGORY_SYSTEM_JIT_THREAD : J9THREAD_USER_DEFINED_THREAD_CATEGORY_2;
}

void fx_omr_create(const fx_life *life, omrthread_t *handle, bool suspended, omrthread_entrypoint_t body, void *argument)
{
    /* Literals are read-only. Linux takes no name of over 15 bytes. */
    static const char *const names[] = {"GC worker (1) 2", "a name that is much longer than any system keeps", "", "%s%n"};
    omrthread_attr_t attr;
    DEMAND_STATUS(omrthread_attr_init(&attr), 0);
    omrthread_attr_set_detachstate(&attr, J9THREAD_CREATE_JOINABLE);
    omrthread_attr_set_stacksize(&attr, WORKER_STACK);
    omrthread_attr_set_category(&attr, category_for(life));
    omrthread_attr_set_name(&attr, names[life == NULL ? 0 : life->number % (sizeof names / sizeof *names)]);
    demand_created(life, omrthread_create_ex(handle, &attr, suspended, body, argument));
    DEMAND_STATUS(omrthread_attr_destroy(&attr), 0);
}

static int J9THREAD_PROC read_and_block(void *argument)
{
    fx_omr_worker *self = argument;
    fx_life own = *self->life;
    self->has_run = true;
    fx_demand(&own, omrthread_self() == self->handle, "a created thread does not know its handle");
    fx_omr_read_times(&own);
    self->before = fx_thread_cpu();
    fx_gate_open(&self->started);
    fx_gate_wait(&self->released);
    self->after = fx_thread_cpu();
    self->has_finished = true;
    return 0;
}

void fx_omr_create_suspended(fx_life *life)
{
    fx_omr_worker *self = life->state;
    *self = (fx_omr_worker){.life = life, .started = FX_GATE_INIT, .released = FX_GATE_INIT};
    fx_omr_create(life, &self->handle, true, read_and_block, self);
}

bool fx_omr_resume_and_read(fx_life *life)
{
    fx_omr_worker *self = life->state;
    if (life->uses == 0) {
        fx_demand(life, !self->has_run, "a suspended thread ran");
        DEMAND_STATUS(omrthread_resume(self->handle), 1);
        fx_gate_wait(&self->started);
        return true;
    }
    self->read_ns = omrthread_get_cpu_time(self->handle);
    fx_demand(life, (self->read_ns == -1) == (omrthread_get_cpu_time(omrthread_self()) == -1),
              "omrthread_get_cpu_time answers for only one of two live threads");
    /* Last as well as first, so that a library which remembers one thread meets its successor next. */
    fx_demand(life, omrthread_get_cpu_time(self->handle) >= self->read_ns, "a blocked thread's time dropped");
    fx_demand(life, omrthread_get_category(self->handle) == category_for(life), "a thread lost its category");
    return false;
}

void fx_omr_join(fx_life *life)
{
    fx_omr_worker *self = life->state;
    fx_gate_open(&self->released);
    DEMAND_STATUS(omrthread_join(self->handle), 0);
    fx_demand(life, self->has_finished, "a join did not wait for its thread");
    if (self->read_ns != -1) {
        fx_omr_demand_near(life, "omrthread_get_cpu_time", self->read_ns, self->before.total_ns, self->after.total_ns);
    }
    fx_gate_destroy(&self->started);
    fx_gate_destroy(&self->released);
}

static int J9THREAD_PROC read_and_end(void *argument)
{
    fx_omr_worker *self = argument;
    fx_life own = *self->life;
    fx_gate_wait(&self->released);
    self->kernel_id = own_kernel_id();
    fx_omr_read_times(&own);
    fx_gate_open(&self->started);
    return 0;
}

/* On the default stack, which may be as small as 32 KiB. The thread waits for its creation to end, a race that
 * first_readings.c judges. */
bool fx_omr_run_detached(fx_life *life)
{
    fx_omr_worker worker = {.life = life, .started = FX_GATE_INIT, .released = FX_GATE_INIT};
    demand_created(life, omrthread_create(NULL, 0, J9THREAD_PRIORITY_NORMAL, 0, read_and_end, &worker));
    fx_gate_open(&worker.released);
    fx_gate_wait(&worker.started);
    fx_gate_destroy(&worker.started);
    fx_gate_destroy(&worker.released);
    /* Threads that are slow to end would pile up, and their stacks would look like a leak. */
    if (fx_has_param("rounds")) {
        nap_until_gone(worker.kernel_id);
    }
    return false;
}

static int J9THREAD_PROC end_at_once(void *unused)
{
    (void)unused;
    return 0;
}

/* The one way to make the system refuse a thread that the library has begun to set up. It may also lower the size. */
bool fx_omr_ask_for_a_huge_stack(fx_life *life)
{
    omrthread_attr_t attr;
    omrthread_t thread;
    DEMAND_STATUS(omrthread_attr_init(&attr), 0);
    omrthread_attr_set_detachstate(&attr, J9THREAD_CREATE_JOINABLE);
    omrthread_attr_set_stacksize(&attr, UINTPTR_MAX / 8 * 7 & ~(uintptr_t)0xFFFFF);
    if (omrthread_create_ex(&thread, &attr, 0, end_at_once, NULL) == 0) {
        DEMAND_STATUS(omrthread_join(thread), 0);
    }
    DEMAND_STATUS(omrthread_attr_destroy(&attr), 0);
    return false;
}

void fx_omr_attach_again(fx_life *life)
{
    omrthread_t *handle = life->state;
    DEMAND_STATUS(omrthread_set_category(omrthread_self(), category_for(life), J9THREAD_TYPE_SET_MODIFY), 0);
    DEMAND_STATUS(life->number % 2 ? omrthread_attach(handle) : omrthread_attach_ex(handle, J9THREAD_ATTR_DEFAULT), 0);
    fx_demand(life, *handle != NULL && *handle == omrthread_self(), "a second attach gave another handle");
    fx_demand(life, omrthread_get_category(*handle) == category_for(life), "a second attach changed the category");
}

void fx_omr_detach_again(fx_life *life)
{
    const omrthread_t *handle = life->state;
    omrthread_detach(*handle);
    fx_demand(life, omrthread_self() == *handle, "a handle ended before its last detach");
}
