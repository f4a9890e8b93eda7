/* Threads tally records of their own into shared ones until they have provably run side by side. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "counters.h"

#include "overlap.h"

enum { THREADS = 4, BURST = 4, HANDOVERS_WANTED = 20000, PATIENCE_MS = 6000, CLUSTERS = HANDOVERS_WANTED / 2 };

typedef struct {
    fx_thread thread;
    int number;
    struct cfa_stats given;
    uint64_t tallies;
} worker;

static struct cfa_stats clusters[CLUSTERS];
static enum { ONE_CLUSTER, OWN_CLUSTERS, FRESH_CLUSTERS } sharing;
static fx_gate all_started = FX_GATE_INIT;
static int64_t deadline_ns;

/* Handovers come as the threads take turns, so they move on to each fresh cluster together. */
static struct cfa_stats *cluster_for(const worker *self)
{
    return &clusters[sharing == FRESH_CLUSTERS ? handovers / 2 % CLUSTERS : sharing == OWN_CLUSTERS ? self->number : 0];
}

static void keep_tallying(void *argument)
{
    worker *self = argument;
    /* On one core only a preemption can lose an update, and waiting long would prove nothing more. */
    const int64_t early_ns = take_core(self->number) == 1 ? PATIENCE_MS * INT64_C(950000) : 0;
    fx_gate_wait(&all_started);
    uint64_t bursts = 0;
    while (handovers < HANDOVERS_WANTED && (bursts % 256 != 0 || fx_wall_ns() < deadline_ns - early_ns)) {
        for (int i = 0; i < BURST; i++) {
            struct cfa_stats source = self->given;
            cfa_stats_tally(cluster_for(self), &source);
        }
        bursts++;
        sign_for(self->number);
    }
    self->tallies = bursts * BURST;
}

/* Returns whether every count arrived. */
static bool observe_shortfalls(worker *workers)
{
    const int groups = sharing == OWN_CLUSTERS ? THREADS : 1;
    bool all_arrived = true;
    FX_LIST("shortfalls");
    for (int cell = 0; cell < groups * COUNTERS; cell++) {
        const int group = cell / COUNTERS, index = cell % COUNTERS;
        uint64_t shortfall = 0;
        for (int i = group; i < THREADS; i += groups) {
            shortfall += workers[i].tallies * *fx_counter(&workers[i].given, index);
        }
        for (int i = group; i < CLUSTERS; i += groups) {
            shortfall -= *fx_counter(&clusters[i], index);
        }
        FX_INT("shortfalls", shortfall);
        all_arrived &= shortfall == 0;
    }
    return all_arrived;
}

int main(int argc, char **argv)
{
    static worker workers[THREADS];
    fx_begin(argc, argv);
    sharing = fx_param_is("clusters", "fresh") ? FRESH_CLUSTERS : fx_param_is("clusters", "own") ? OWN_CLUSTERS : ONE_CLUSTER;
    for (int i = 0; i < CLUSTERS; i++) {
        cfa_stats_init(&clusters[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        workers[i].number = i;
        for (int index = 0; index < COUNTERS; index++) {
            /* Different for every thread and counter, and large enough to carry out of the low 32 bits. */
            const uint64_t large = UINT64_C(0x9E3779B1) * (uint64_t)(i * COUNTERS + index + 1);
            *fx_counter(&workers[i].given, index) = fx_param_or("counts_of_one", false) ? 1 : large;
        }
        fx_thread_start(&workers[i].thread, keep_tallying, &workers[i]);
    }
    deadline_ns = fx_wall_ns() + PATIENCE_MS * INT64_C(1000000);
    fx_gate_open(&all_started);
    for (int i = 0; i < THREADS; i++) {
        fx_thread_join(&workers[i].thread);
    }

    FX_INT("handovers", handovers);
    if (observe_shortfalls(workers) && handovers < HANDOVERS_WANTED) {
        fx_inconclusive("the threads did not get to run on two cores at once");
    }
    return fx_end();
}
