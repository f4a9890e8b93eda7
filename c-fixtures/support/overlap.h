/* Evidence that threads ran side by side, which a race needs. Define _GNU_SOURCE before any include.
 *
 * After each short burst a thread signs a shared word. Finding another thread's signature there is
 * a handover. Time slicing gives a few hundred of those a second and two busy cores give a million,
 * so many handovers in a short time prove real overlap, however loaded the machine. */
#ifndef TICKPROOF_OVERLAP_H
#define TICKPROOF_OVERLAP_H

#include <sched.h>
#include <stdatomic.h>

static atomic_int handovers;

static inline void sign_for(int number)
{
    static atomic_int last_signature;
    if (atomic_exchange(&last_signature, number) != number) {
        atomic_fetch_add(&handovers, 1);
    }
}

/* Spreads the threads over the allowed cores, where a busy scheduler might queue them all on one.
 * Returns the number of cores, or 0 if it is not known. */
static inline int take_core(int number)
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

#endif
