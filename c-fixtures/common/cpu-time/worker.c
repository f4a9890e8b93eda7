#include <errno.h>

#include "work.h"
#include "worker.h"

static void *serve(void *argument)
{
    cpu_worker *worker = argument;
    worker->first_ns = worker->clock == NULL ? 0 : cpu_total_ns(worker->clock);
    worker->worked_ns = cpu_work(IN_USER_MODE, worker->amount_ns);
    worker->last_ns = worker->clock == NULL ? 0 : cpu_total_ns(worker->clock);
    fx_gate_open(&worker->has_worked);
    fx_gate_wait(&worker->may_end);
    return NULL;
}

void cpu_worker_run(cpu_worker *worker, const cpu_clock *clock, int64_t amount_ns)
{
    *worker = (cpu_worker){.clock = clock, .amount_ns = amount_ns, .has_worked = FX_GATE_INIT, .may_end = FX_GATE_INIT};
    const int error = pthread_create(&worker->thread, NULL, serve, worker);
    if (error == EAGAIN || error == ENOMEM) {
        fx_gap("the system has no room for another thread", "raise the limit on threads, or on memory");
    }
    if (error != 0) {
        fx_skip("this system has no threads");
    }
    fx_gate_wait(&worker->has_worked);
}

void cpu_worker_end(cpu_worker *worker)
{
    fx_gate_open(&worker->may_end);
    pthread_join(worker->thread, NULL);
}

void cpu_worker_warm_up(const cpu_clock *clock)
{
    cpu_worker worker;
    cpu_worker_run(&worker, clock, 1);
    cpu_worker_end(&worker);
}
