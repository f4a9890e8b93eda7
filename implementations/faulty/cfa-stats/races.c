/* Tallies that go wrong only under hard contention or among many threads; and ways that conform. */
#include "wrapper.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void (*tally)(uint64_t *sums, const uint64_t *source);
static int64_t limit;

static void add_plainly(uint64_t *sums, const uint64_t *source)
{
    for (int index = 0; index < COUNTERS; index++) {
        sums[index] += source[index];
    }
}

static void add_atomically(uint64_t *sums, const uint64_t *source)
{
    for (int index = 0; index < COUNTERS; index++) {
        __atomic_fetch_add(&sums[index], source[index], __ATOMIC_RELAXED);
    }
}

/* A limit of 0 means none. */
static void swap_until_done(uint64_t *sums, const uint64_t *source)
{
    for (int index = 0; index < COUNTERS; index++) {
        uint64_t seen = __atomic_load_n(&sums[index], __ATOMIC_RELAXED);
        int64_t left = index == chosen ? limit : 0;
        while (!__atomic_compare_exchange_n(&sums[index], &seen, seen + source[index], false, __ATOMIC_RELAXED,
                                            __ATOMIC_RELAXED) &&
               --left != 0) {
        }
    }
}

static void spin_for_lock(uint64_t *sums, const uint64_t *source)
{
    static bool is_taken;
    for (int64_t left = limit; __atomic_test_and_set(&is_taken, __ATOMIC_ACQUIRE);) {
        if (--left == 0) {
            return;
        } else if (limit == 0) {
            sched_yield();
        }
    }
    add_plainly(sums, source);
    __atomic_clear(&is_taken, __ATOMIC_RELEASE);
}

static void lock_with_signals_blocked(uint64_t *sums, const uint64_t *source)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pthread_mutex_lock(&lock);
    add_plainly(sums, source);
    pthread_mutex_unlock(&lock);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* Only an addition that would carry takes the careful way, but that is decided too early. */
static void add_low_half_unless_it_carries(uint64_t *sums, const uint64_t *source)
{
    for (int index = 0; index < COUNTERS; index++) {
        const uint64_t count = source[index];
        if (count == 1 && (uint32_t)__atomic_load_n(&sums[index], __ATOMIC_RELAXED) != UINT32_MAX) {
            __atomic_fetch_add((uint32_t *)&sums[index] + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__), 1, __ATOMIC_RELAXED);
        } else {
            __atomic_fetch_add(&sums[index], count, __ATOMIC_RELAXED);
        }
    }
}

static void add_if_there_is_a_slot(uint64_t *sums, const uint64_t *source)
{
    static int64_t slots_taken;
    static _Thread_local int64_t slot;
    slot = slot == 0 ? __atomic_add_fetch(&slots_taken, 1, __ATOMIC_RELAXED) : slot;
    if (slot <= limit) {
        add_atomically(sums, source);
    }
}

__attribute__((constructor)) static void choose(void)
{
    limit = FAULT_NUMBER("limit");
    tally = FAULT_IS("swap")               ? swap_until_done
            : FAULT_IS("spin")             ? spin_for_lock
            : FAULT_IS("slots")            ? add_if_there_is_a_slot
            : FAULT_IS("carry_seen_early") ? add_low_half_unless_it_carries
                                           : lock_with_signals_blocked;
}

void cfa_stats_tally(struct cfa_stats *cltr, struct cfa_stats *proc)
{
    tally(counters(cltr), counters(proc));
}
