/* Mistakes in clearing a record. */
#include "wrapper.h"

static void *volatile lost;

void cfa_stats_init(struct cfa_stats *stats)
{
    const uint64_t before = counters(stats)[chosen];
    if (IS("init_trusts_a_zero_start") && before == 0) {
        return;
    }
    REAL(cfa_stats_init)(stats);
    if (IS("skipped")) {
        counters(stats)[chosen] = before;
    } else if (IS("init_clears_32_bits")) {
        counters(stats)[chosen] = before >> 32 << 32;
    } else if (IS("stray_byte")) {
        ((volatile char *)stats)[FAULT_NUMBER("offset")] = 0;
    } else if (IS("init_needs_16_byte_alignment") && (uintptr_t)stats % 16 != 0) {
        abort();
    } else if (IS("init_leaks")) {
        lost = malloc(8);
    }
}
