/* A record's counters by number. The first eight are reached through the names that the header gives
 * them. Those of an extended record follow, from the parameter `declared_counters`. */
#ifndef TICKPROOF_CFA_COUNTERS_H
#define TICKPROOF_CFA_COUNTERS_H

#include <cfa_stats.h> /* First, to prove that it stands alone. */

#include "fixture.h"

FX_SOURCE("counters.c")

enum { COUNTERS = 8 };

/* Reads the parameter, before any thread starts, and returns how many counters there are in all. */
int fx_find_counters(void);
volatile uint64_t *fx_counter(struct cfa_stats *stats, int index);
const char *fx_counter_name(int index);

/* These two concern the first eight. `list` has their values with commas between. They may be
 * hexadecimal, or exceed TOML's integers. */
void fx_fill_counters(struct cfa_stats *stats, const char *list);
bool fx_same_counters(struct cfa_stats *one, struct cfa_stats *other);

/* A poisoned record that ends at a guard page. With `is_loose` poisoned bytes come between the two,
 * so that the record has no more than the alignment of its type. */
struct cfa_stats *fx_guarded_record(bool is_loose);
bool fx_surroundings_intact(const struct cfa_stats *stats, bool is_loose);

#endif
