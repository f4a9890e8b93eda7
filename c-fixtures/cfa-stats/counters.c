#include "counters.h"

#include <stdlib.h>

volatile uint64_t *fx_counter(struct cfa_stats *stats, int index)
{
    volatile uint64_t *const members[COUNTERS] = {
        &stats->ready.pick.push.attempt, &stats->ready.pick.push.success, &stats->ready.pick.pop.attempt,
        &stats->ready.pick.pop.success,  &stats->ready.sleep.halts,       &stats->ready.sleep.cancels,
        &stats->ready.sleep.wakes,       &stats->ready.sleep.exits,
    };
    return members[index];
}

void fx_fill_counters(struct cfa_stats *stats, const char *list)
{
    for (int index = 0; index < COUNTERS; index++) {
        char *rest;
        *fx_counter(stats, index) = strtoull(list, &rest, 0);
        if (rest == list || *rest != (index + 1 < COUNTERS ? ',' : '\0')) {
            fx_broken("expected eight counters, at", list);
        }
        list = rest + 1;
    }
}

bool fx_same_counters(struct cfa_stats *one, struct cfa_stats *other)
{
    for (int index = 0; index < COUNTERS; index++) {
        if (*fx_counter(one, index) != *fx_counter(other, index)) {
            return false;
        }
    }
    return true;
}

struct cfa_stats *fx_guarded_record(size_t padding)
{
    return fx_guarded(sizeof(struct cfa_stats) + padding);
}

bool fx_surroundings_intact(const struct cfa_stats *stats, size_t padding)
{
    return fx_guard_intact(stats, sizeof *stats + padding) && fx_is_poison(stats + 1, padding);
}
