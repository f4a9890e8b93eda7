/* Mistakes in adding up one counter, or in treating the source; and two ways that conform. */
#include "wrapper.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void add(uint64_t *sum, uint64_t count)
{
    __atomic_fetch_add(sum, count, __ATOMIC_RELAXED);
}

static void add_wrongly(volatile uint64_t *sum, uint64_t count)
{
    static volatile uint64_t scratch;
    static uint16_t calls;
    uint64_t seen = *sum;
    if (IS("overwritten")) {
        *sum = count;
    } else if (IS("largest_kept")) {
        *sum = count > seen ? count : seen;
    } else if (IS("source_in_32_bits")) {
        *sum += (uint32_t)count;
    } else if (IS("sum_in_32_bits")) {
        *sum = (uint32_t)(seen + count);
    } else if (IS("carry_lost")) {
        *sum = ((seen >> 32) + (count >> 32)) << 32 | (uint32_t)(seen + count);
    } else if (IS("through_a_double")) {
        *sum += count >> 63 ? count : (uint64_t)(double)count;
    } else if (IS("saturates")) {
        *sum = seen + count < seen ? UINT64_MAX : seen + count;
    } else if (IS("zero_counts_as_one")) {
        *sum += count == 0 ? 1 : count;
    } else if (IS("zero_test_in_32_bits")) {
        add((uint64_t *)sum, (uint32_t)count == 0 ? 0 : count);
    } else if (IS("lost_every_65536th")) {
        *sum += ++calls == 0 ? 0 : count;
    } else if (IS("not_atomic")) {
        /* Compilers make this one instruction, which only another core can interrupt. */
        *(uint64_t *)sum += count;
    } else if (IS("first_tally_stores") && seen == 0) {
        *sum = count;
    } else if (IS("increment_not_atomic") && count == 1) {
        ++*(uint64_t *)sum;
    } else if (IS("swap_not_retried")) {
        __atomic_compare_exchange_n(sum, &seen, seen + count, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    } else if (IS("staged_in_a_static")) {
        scratch = count;
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
        add((uint64_t *)sum, scratch);
    } else if (!IS("dropped") && !(IS("largest_count_means_none") && count == UINT64_MAX)) {
        add((uint64_t *)sum, count);
    }
}

static void treat_source(uint64_t *source)
{
    static int calls;
    const bool drains = IS("draining_tally") || IS("drains_all_but_one") || (IS("drains_only_at_first") && calls++ == 0);
    for (int index = 0; index < COUNTERS; index++) {
        if (drains ? !(IS("drains_all_but_one") && index == chosen) : IS("drains_only_sleep") && index >= HALTS) {
            source[index] = 0;
        }
    }
}

void cfa_stats_tally(struct cfa_stats *cltr, struct cfa_stats *proc)
{
    uint64_t *sums = counters(IS("arguments_swapped") ? proc : cltr), *source = counters(IS("arguments_swapped") ? cltr : proc);
    if (IS("tally_under_a_lock") || IS("busy_lock_skips_tally")) {
        if ((IS("tally_under_a_lock") ? pthread_mutex_lock : pthread_mutex_trylock)(&lock) == 0) {
            for (int index = 0; index < COUNTERS; index++) {
                sums[index] += source[index];
            }
            pthread_mutex_unlock(&lock);
        }
        return;
    }
    if (IS("idle_processor_skipped") && source[PUSHES] == 0 && source[POPS] == 0) {
        return;
    }
    for (int index = 0; index < COUNTERS; index++) {
        if (index != chosen) {
            add(&sums[index], source[index]);
        }
    }
    add_wrongly(&sums[chosen], source[IS("fed_from_its_neighbour") ? chosen - 1 : chosen]);
    if (IS("tally_reads_a_ninth_counter")) {
        (void)((volatile uint64_t *)source)[COUNTERS];
    }
    treat_source(source);
}
