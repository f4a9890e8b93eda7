/* A second thread that works once, blocks, and ends when it is told to. */
#ifndef TICKPROOF_CPU_WORKER_H
#define TICKPROOF_CPU_WORKER_H

#include "clocks.h"

FX_SOURCE("worker.c")

typedef struct {
    pthread_t thread;
    /* What the worker saw on `clock`, if there is one. */
    int64_t first_ns, last_ns;
    int64_t worked_ns;

    const cpu_clock *clock;
    int64_t amount_ns;
    fx_gate has_worked, may_end;
} cpu_worker;

/* Returns once the worker has worked. Skips the case on a system without threads. */
void cpu_worker_run(cpu_worker *worker, const cpu_clock *clock, int64_t amount_ns);
void cpu_worker_end(cpu_worker *worker);
/* An emulator charges its translation to whoever first runs a path. */
void cpu_worker_warm_up(const cpu_clock *clock);

#endif
