/* What the wrappers of cfa_stats.h share. */
#ifndef TICKPROOF_CFA_WRAPPER_H
#define TICKPROOF_CFA_WRAPPER_H

#include "../fault.h"

#include <cfa_stats.h>

enum { PUSHES, PUSHED, POPS, POPPED, HALTS, CANCELS, WAKES, EXITS, COUNTERS };

/* Read once: a look-up in every call would thin out the races that some faults are made of. */
static const char *kind;
static int chosen;

#define IS(name) (strcmp(kind, name) == 0)

__attribute__((constructor)) static void read_settings(void)
{
    static const char *const names[COUNTERS] = {"push_attempt", "push_success", "pop_attempt", "pop_success",
                                                "halts",        "cancels",      "wakes",       "exits"};
    kind = FAULT_TEXT("kind");
    for (int index = 0; index < COUNTERS; index++) {
        chosen = FAULT_HAS("counter", names[index]) ? index : chosen;
    }
}

static inline uint64_t *counters(struct cfa_stats *stats)
{
    return (uint64_t *)stats;
}

#endif
