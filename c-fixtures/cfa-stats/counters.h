/* The eight counters by number, reached through the names that the header gives them. */
#ifndef TICKPROOF_CFA_COUNTERS_H
#define TICKPROOF_CFA_COUNTERS_H

#include <cfa_stats.h> /* First, to prove that it stands alone. */

#include "fixture.h"

FX_SOURCE("counters.c")

enum { COUNTERS = 8 };

volatile uint64_t *fx_counter(struct cfa_stats *stats, int index);
/* `list` has eight numbers with commas between. They may be hexadecimal, or exceed TOML's integers. */
void fx_fill_counters(struct cfa_stats *stats, const char *list);
bool fx_same_counters(struct cfa_stats *one, struct cfa_stats *other);

/* A poisoned record with `padding` poisoned bytes between its end and a guard page. */
struct cfa_stats *fx_guarded_record(size_t padding);
bool fx_surroundings_intact(const struct cfa_stats *stats, size_t padding);

#endif
