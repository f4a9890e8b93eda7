/* Threads tally records of their own into a shared one until they have provably run side by side.
 *
 * After each short burst a thread signs a shared word. Finding another thread's signature there is
 * a handover. Time slicing gives a few hundred of those a second and two busy cores give a million,
 * so reaching the target within the time allowed proves real overlap, however loaded the machine. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "counters.h"

#include <sched.h>
#include <stdatomic.h>

enum { MAX_THREADS = 8, BURST = 4, HANDOVERS_WANTED = 20000, PATIENCE_MS = 6000 };

typedef struct {
    fx_thread thread;
    int number;
    struct cfa_stats *cluster;
    uint64_t tallies;
} worker;

static fx_gate all_started = FX_GATE_INIT;
static atomic_int last_signature, handovers;
static int64_t deadline_ns;

/* Spreads the threads over the allowed cores, where a busy scheduler might queue them all on one.
 * Returns the number of cores, or 0 if it is not known. */
static int take_core(int number)
{
#if defined(__linux__)
    cpu_set_t allowed, chosen;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
        return 0;
    }
    CPU_ZERO(&chosen);
    for (int core = 0, skip = number % CPU_COUNT(&allowed); CPU_COUNT(&chosen) == 0; core++) {
        if (CPU_ISSET(core, &allowed) && skip-- == 0) {
            CPU_SET(core, &chosen);
        }
    }
    sched_setaffinity(0, sizeof chosen, &chosen);
    return CPU_COUNT(&allowed);
#else
    (void)number;
    return 0;
#endif
}

/* Different for every thread and counter, and large enough to carry out of the low 32 bits. */
static uint64_t amount(int number, int index)
{
    return UINT64_C(0x9E3779B1) * (uint64_t)(number * COUNTERS + index + 1);
}

static void keep_tallying(void *argument)
{
    worker *self = argument;
    struct cfa_stats given = {0}, source;
    for (int index = 0; index < COUNTERS; index++) {
        *counter(&given, index) = amount(self->number, index);
    }
    /* On one core only a preemption can lose an update, and waiting long would prove nothing more. */
    const int64_t early_ns = take_core(self->number) == 1 ? PATIENCE_MS * INT64_C(950000) : 0;
    fx_gate_wait(&all_started);
    uint64_t bursts = 0;
    while (atomic_load(&handovers) < HANDOVERS_WANTED && (bursts % 256 != 0 || fx_wall_ns() < deadline_ns - early_ns)) {
        for (int i = 0; i < BURST; i++) {
            source = given;
            cfa_stats_tally(self->cluster, &source);
        }
        bursts++;
        if (atomic_exchange(&last_signature, self->number) != self->number) {
            atomic_fetch_add(&handovers, 1);
        }
    }
    self->tallies = bursts * BURST;
}

int main(int argc, char **argv)
{
    static worker workers[MAX_THREADS];
    static struct cfa_stats clusters[MAX_THREADS], expected[MAX_THREADS];
    fx_begin(argc, argv);
    const int threads = (int)fx_param("threads"), cluster_count = (int)fx_param("clusters");
    if (threads > MAX_THREADS || cluster_count < 1 || cluster_count > threads) {
        fx_broken("unsupported numbers", "threads and clusters");
    }
    for (int i = 0; i < threads; i++) {
        cfa_stats_init(&clusters[i]);
        workers[i] = (worker){.number = i, .cluster = &clusters[i % cluster_count]};
        fx_thread_start(&workers[i].thread, keep_tallying, &workers[i]);
    }
    deadline_ns = fx_wall_ns() + PATIENCE_MS * INT64_C(1000000);
    fx_gate_open(&all_started);
    for (int i = 0; i < threads; i++) {
        fx_thread_join(&workers[i].thread);
        for (int index = 0; index < COUNTERS; index++) {
            *counter(&expected[i % cluster_count], index) += workers[i].tallies * amount(i, index);
        }
    }

    bool any_wrong = false;
    FX_LIST("shortfalls");
    for (int cell = 0; cell < cluster_count * COUNTERS; cell++) {
        const int cluster = cell / COUNTERS, index = cell % COUNTERS;
        const uint64_t shortfall = *counter(&expected[cluster], index) - *counter(&clusters[cluster], index);
        FX_INT("shortfalls", shortfall);
        any_wrong |= shortfall != 0;
    }
    FX_INT("handovers", atomic_load(&handovers));
    if (!any_wrong && atomic_load(&handovers) < HANDOVERS_WANTED) {
        fx_inconclusive("the threads did not get to run on two cores at once");
    }
    return fx_end();
}
