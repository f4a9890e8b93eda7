/* The eight counters by number, reached through the names that the header gives them. */
#ifndef TICKPROOF_CFA_COUNTERS_H
#define TICKPROOF_CFA_COUNTERS_H

#include <cfa_stats.h> /* First, to prove that it stands alone. */

#include <stdlib.h>

#include "fixture.h"

enum { COUNTERS = 8 };

static inline volatile uint64_t *counter(struct cfa_stats *stats, int index)
{
    volatile uint64_t *const members[COUNTERS] = {
        &stats->ready.pick.push.attempt, &stats->ready.pick.push.success, &stats->ready.pick.pop.attempt,
        &stats->ready.pick.pop.success,  &stats->ready.sleep.halts,       &stats->ready.sleep.cancels,
        &stats->ready.sleep.wakes,       &stats->ready.sleep.exits,
    };
    return members[index];
}

/* `list` has eight numbers with commas between. They may be hexadecimal, or exceed TOML's integers. */
static inline void fill(struct cfa_stats *stats, const char *list)
{
    for (int index = 0; index < COUNTERS; index++) {
        char *rest;
        *counter(stats, index) = strtoull(list, &rest, 0);
        if (rest == list || *rest != (index + 1 < COUNTERS ? ',' : '\0')) {
            fx_broken("expected eight counters, at", list);
        }
        list = rest + 1;
    }
}

static inline bool same_counters(struct cfa_stats *one, struct cfa_stats *other)
{
    for (int index = 0; index < COUNTERS; index++) {
        if (*counter(one, index) != *counter(other, index)) {
            return false;
        }
    }
    return true;
}

/* A poisoned record with `padding` poisoned bytes between its end and a guard page. */
static inline struct cfa_stats *guarded_record(size_t padding)
{
    return fx_guarded(sizeof(struct cfa_stats) + padding);
}

static inline bool surroundings_intact(const struct cfa_stats *stats, size_t padding)
{
    return fx_guard_intact(stats, sizeof *stats + padding) && fx_is_poison(stats + 1, padding);
}

#endif
