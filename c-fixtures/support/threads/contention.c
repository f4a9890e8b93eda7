#include "contention.h"

#include <sched.h>

#include "fx_atomic.h"
#include "overlap.h"
#include "scripted/clock.h"

/* A busy machine gives fewer meetings in the time, and never a wrong verdict. */
enum { LEAST_LAPS = 64, PATIENCE_NS = 250 * 1000 * 1000, SPINS_BEFORE_YIELDING = 20000 };

static void (*contenders_body)(int number);
static fx_atomic lined_up;

static void contend(void *number)
{
    take_core((int)(intptr_t)number);
    contenders_body((int)(intptr_t)number);
}

void fx_contend(void (*body)(int number))
{
    fx_thread threads[FX_CONTENDERS];
    contenders_body = body;
    for (intptr_t i = 0; i < FX_CONTENDERS; i++) {
        fx_thread_start(&threads[i], contend, (void *)i);
    }
    for (int i = 0; i < FX_CONTENDERS; i++) {
        fx_thread_join(&threads[i]);
    }
}

void fx_line_up(void)
{
    fx_atomic_add(&lined_up, 1);
    for (int spins = 1; fx_atomic_get(&lined_up) < FX_CONTENDERS; spins++) {
        if (spins % SPINS_BEFORE_YIELDING == 0) {
            sched_yield();
        }
    }
}

bool fx_another_lap(int number, int meetings)
{
    static _Thread_local int64_t laps, deadline_ns;
    if (laps++ == 0) {
        deadline_ns = fx_real_steady_ns() + PATIENCE_NS;
    }
    sign_for(number);
    const bool is_late = laps % LEAST_LAPS == 0 && fx_real_steady_ns() > deadline_ns;
    return laps <= LEAST_LAPS || (handovers < meetings && !is_late);
}
