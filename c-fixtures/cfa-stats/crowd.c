/* Waves of threads that are all alive at once tally into one cluster, to fill any table of threads. */
#include "tallier.h"

#include "fx_atomic.h"

enum { THREADS = 130, WAVES = 8 };

static struct cfa_stats cluster;
static fx_tallier talliers[THREADS];
static fx_atomic arrivals;
static fx_gate all_arrived[WAVES];
static int wave;

static void tally_twice(void *self)
{
    fx_tallier_tally(self, &cluster);
    if (fx_atomic_add(&arrivals, 1) % THREADS == THREADS - 1) {
        fx_gate_open(&all_arrived[wave]);
    }
    fx_gate_wait(&all_arrived[wave]);
    fx_tallier_tally(self, &cluster);
}

int main(int argc, char **argv)
{
    static fx_thread threads[THREADS];
    fx_begin(argc, argv);
    const int count = fx_find_counters();
    cfa_stats_init(&cluster);
    for (int i = 0; i < THREADS; i++) {
        fx_tallier_start(&talliers[i], i, count);
    }
    for (wave = 0; wave < WAVES; wave++) {
        all_arrived[wave] = (fx_gate)FX_GATE_INIT;
        for (int i = 0; i < THREADS; i++) {
            fx_thread_start(&threads[i], tally_twice, &talliers[i]);
        }
        for (int i = 0; i < THREADS; i++) {
            fx_thread_join(&threads[i]);
        }
    }
    FX_LIST("short_counters");
    for (int index = 0; index < count; index++) {
        uint64_t due = 0;
        for (int i = 0; i < THREADS; i++) {
            due += fx_tallier_total(&talliers[i], index);
        }
        fx_observe_shortfall(index, due - *fx_counter(&cluster, index));
    }
    return fx_end();
}
