/* Threads tally records of their own into shared ones until they have provably run side by side. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "tallier.h"

#include <time.h>

#include "overlap.h"

enum { THREADS = 4, BURST = 4, HANDOVERS_WANTED = 20000, CLUSTERS = HANDOVERS_WANTED / 2 };
enum { PATIENCE_MS = 5000, TRIAL_MS = 300 };

typedef struct {
    fx_tallier tallier;
    fx_thread thread;
    int number, cores;
} worker;

static worker workers[THREADS];
static struct cfa_stats clusters[CLUSTERS];
static enum { ONE_CLUSTER, OWN_CLUSTERS, FRESH_CLUSTERS } sharing;
static fx_gate all_started;
static int64_t started_ns, patience_ms;
static int burst, wanted;

/* Handovers come as the threads take turns, so they move on to each fresh cluster together. */
static struct cfa_stats *cluster_for(const worker *self)
{
    return &clusters[sharing == FRESH_CLUSTERS ? handovers / 2 % CLUSTERS : sharing == OWN_CLUSTERS ? self->number : 0];
}

static void keep_tallying(void *argument)
{
    worker *self = argument;
    self->cores = take_core(self->number);
    fx_gate_wait(&all_started);
    /* On one core only a preemption can lose an update, and waiting long would prove nothing more. */
    const int64_t deadline_ns = started_ns + (self->cores == 1 ? TRIAL_MS : patience_ms) * INT64_C(1000000);
    for (uint64_t bursts = 0; handovers < wanted && (bursts % 64 != 0 || fx_wall_ns() < deadline_ns); bursts++) {
        for (int i = 0; i < burst; i++) {
            fx_tallier_tally(&self->tallier, cluster_for(self));
        }
        sign_for(self->number);
    }
}

/* Returns whether the threads overlapped. */
static bool contend(int tallies_in_a_burst, int64_t longest_ms)
{
    all_started = (fx_gate)FX_GATE_INIT;
    burst = tallies_in_a_burst;
    patience_ms = longest_ms;
    wanted = handovers + HANDOVERS_WANTED;
    for (int i = 0; i < THREADS; i++) {
        fx_thread_start(&workers[i].thread, keep_tallying, &workers[i]);
    }
    started_ns = fx_wall_ns();
    fx_gate_open(&all_started);
    for (int i = 0; i < THREADS; i++) {
        fx_thread_join(&workers[i].thread);
    }
    return handovers >= wanted;
}

/* Threads that do nothing else still fail to overlap, although no other process keeps them waiting.
 * A busy machine and a slow library both give too few handovers as well, but not this. */
static bool threads_take_turns(void)
{
    const clock_t before = clock();
    const bool overlapped = contend(0, TRIAL_MS);
    return !overlapped && (double)(clock() - before) / CLOCKS_PER_SEC > 0.8 * TRIAL_MS / 1000;
}

/* Returns whether every count arrived. */
static bool observe_shortfalls(int count)
{
    const int groups = sharing == OWN_CLUSTERS ? THREADS : 1;
    bool all_arrived = true;
    FX_LIST("shortfalls");
    FX_LIST("short_counters");
    for (int cell = 0; cell < groups * count; cell++) {
        const int group = cell / count, index = cell % count;
        uint64_t shortfall = 0;
        for (int i = group; i < THREADS; i += groups) {
            shortfall += fx_tallier_total(&workers[i].tallier, index);
        }
        for (int i = group; i < CLUSTERS; i += groups) {
            shortfall -= *fx_counter(&clusters[i], index);
        }
        FX_INT("shortfalls", shortfall);
        fx_observe_shortfall(index, shortfall);
        all_arrived &= shortfall == 0;
    }
    return all_arrived;
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    const int count = fx_find_counters();
    sharing = fx_param_is("clusters", "fresh") ? FRESH_CLUSTERS : fx_param_is("clusters", "own") ? OWN_CLUSTERS : ONE_CLUSTER;
    for (int i = 0; i < CLUSTERS; i++) {
        cfa_stats_init(&clusters[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        workers[i].number = i;
        fx_tallier_start(&workers[i].tallier, i, count);
    }
    const bool overlapped = contend(BURST, PATIENCE_MS);
    FX_INT("handovers", handovers);
    if (observe_shortfalls(count) && !overlapped && (workers[0].cores == 1 || threads_take_turns())) {
        fx_gap("threads cannot run side by side here", "run on two cores or more, and not under Valgrind");
    }
    return fx_end();
}
