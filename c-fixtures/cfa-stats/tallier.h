/* One thread's part in a race of tallies, and the check that every count arrived. */
#ifndef TICKPROOF_CFA_TALLIER_H
#define TICKPROOF_CFA_TALLIER_H

#include "counters.h"

FX_SOURCE("tallier.c")

typedef struct {
    struct cfa_stats given, source;
    uint64_t tallies;
    int counters;
} fx_tallier;

/* Its counts are all 1 with the parameter `counts_of_one`. Otherwise they differ for every number
 * and counter, and are large enough to carry out of the low 32 bits. */
void fx_tallier_start(fx_tallier *self, int number, int counters);
/* Counts one tally of `source`, and fills that again, since the tally may drain it. */
void fx_tallier_refill(fx_tallier *self);
void fx_tallier_tally(fx_tallier *self, struct cfa_stats *cluster);
/* What its tallies so far should have added to one counter. */
uint64_t fx_tallier_total(fx_tallier *self, int index);

/* Adds words for a shortfall other than 0 to the list `short_counters`. */
void fx_observe_shortfall(int index, uint64_t shortfall);

#endif
