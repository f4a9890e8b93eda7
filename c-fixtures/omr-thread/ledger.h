/* The work that a script has witnessed, by category, to set beside the library's totals. */
#ifndef TICKPROOF_OMR_LEDGER_H
#define TICKPROOF_OMR_LEDGER_H

#include "fx_witness.h"
#include "scenario.h"

FX_SOURCE("ledger.c")

enum { SYSTEM, GC, JIT, MONITOR, APPLICATION, USER_1, CATEGORY_COUNT = USER_1 + 5 };

typedef struct {
    const char *name;
    uint32_t code;
    /* The total that contains this one, or itself. */
    int within;
} category_entry;
extern const category_entry known_categories[CATEGORY_COUNT];

uint32_t use_category(int category);
/* `due_ns` of the work must reach the category, and `allowed_ns` may. */
void record_work(int category, int64_t worked_ns, int64_t due_ns, int64_t allowed_ns);
int64_t category_total_us(const J9ThreadsCpuUsage *usage, int category);
/* All the CPU time that was not a script's work. Any total may hold it. */
int64_t overhead_us(void);
void begin_totals(void);
void observe_totals(const J9ThreadsCpuUsage *usage);

#endif
