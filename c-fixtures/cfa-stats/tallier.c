#include "tallier.h"

#include <inttypes.h>
#include <stdio.h>

void fx_tallier_start(fx_tallier *self, int number, int counters)
{
    const bool counts_one = fx_param_or("counts_of_one", false);
    self->tallies = 0;
    self->counters = counters;
    cfa_stats_init(&self->source);
    for (int index = 0; index < counters; index++) {
        const uint64_t large = UINT64_C(0x9E3779B1) * (uint64_t)(number * counters + index + 1);
        *fx_counter(&self->given, index) = counts_one ? 1 : large;
    }
}

FX_HOT void fx_tallier_refill(fx_tallier *self)
{
    for (int index = 0; index < self->counters; index++) {
        *fx_counter(&self->source, index) = *fx_counter(&self->given, index);
    }
    self->tallies++;
}

void fx_tallier_tally(fx_tallier *self, struct cfa_stats *cluster)
{
    fx_tallier_refill(self);
    cfa_stats_tally(cluster, &self->source);
}

uint64_t fx_tallier_total(fx_tallier *self, int index)
{
    return self->tallies * *fx_counter(&self->given, index);
}

void fx_observe_shortfall(int index, uint64_t shortfall)
{
    char words[200];
    if (shortfall != 0) {
        snprintf(words, sizeof words, "%s lacks %" PRId64, fx_counter_name(index), (int64_t)shortfall);
        FX_STRING("short_counters", words);
    }
}
