#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "overlap.h"

#include <sched.h>

#include "fx_atomic.h"

volatile int handovers;

void sign_for(int number)
{
    static fx_atomic last_signature;
    if (fx_atomic_set(&last_signature, (size_t)number) != (size_t)number) {
        __sync_fetch_and_add(&handovers, 1);
    }
}

int take_core(int number)
{
#if defined(__linux__)
    cpu_set_t allowed, chosen;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
        return 0;
    }
    CPU_ZERO(&chosen);
    for (int core = 0, skip = number % CPU_COUNT(&allowed); CPU_COUNT(&chosen) == 0; core++) {
        if (CPU_ISSET(core, &allowed) && skip-- == 0) {
            CPU_SET(core, &chosen);
        }
    }
    sched_setaffinity(0, sizeof chosen, &chosen);
    return CPU_COUNT(&allowed);
#else
    (void)number;
    return 0;
#endif
}
