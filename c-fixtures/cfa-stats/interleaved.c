/* Halts one tally between its instructions, while another thread tallies. */
#include "tallier.h"

#include "stepping/interleave.h"

static int count;
static fx_tallier halted, rival;
static struct cfa_stats clusters[2], *rivals_cluster = &clusters[0];
static uint64_t start;

static void prepare(void)
{
    for (int i = 0; i < 2; i++) {
        cfa_stats_init(&clusters[i]);
        for (int index = 0; index < count; index++) {
            *fx_counter(&clusters[i], index) = start;
        }
    }
    halted.tallies = rival.tallies = 0;
    fx_tallier_refill(&halted);
}

static void tally_slowly(void)
{
    cfa_stats_tally(&clusters[0], &halted.source);
}

static void tally_meanwhile(void)
{
    fx_tallier_tally(&rival, rivals_cluster);
}

static uint64_t shortfall(int index)
{
    const uint64_t due = 2 * start + fx_tallier_total(&halted, index) + fx_tallier_total(&rival, index);
    return due - *fx_counter(&clusters[0], index) - *fx_counter(&clusters[1], index);
}

static bool every_count_arrived(void)
{
    for (int index = 0; index < count; index++) {
        if (shortfall(index) != 0) {
            return false;
        }
    }
    return true;
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    count = fx_find_counters();
    start = (uint64_t)fx_param("start");
    rivals_cluster += fx_param_is("clusters", "own");
    fx_tallier_start(&halted, 0, count);
    fx_tallier_start(&rival, 1, count);
    const fx_race race = {prepare, tally_slowly, tally_meanwhile, every_count_arrived, SIZE_MAX};
    FX_STRING("loses_counts_with", fx_interleave(&race));
    FX_LIST("short_counters");
    for (int index = 0; index < count; index++) {
        fx_observe_shortfall(index, shortfall(index));
    }
    return fx_end();
}
