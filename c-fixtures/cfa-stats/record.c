/* Initialises or tallies records that lie against guard pages. */
#include "counters.h"

#include <stddef.h>

static void observe_layout(struct cfa_stats *stats)
{
    FX_INT("size", sizeof *stats);
    FX_INT("alignment", _Alignof(struct cfa_stats));
    FX_INT("ready_q_flag", CFA_STATS_READY_Q);
    FX_INT("io_flag", CFA_STATS_IO);
    FX_LIST("offsets");
    for (int index = 0; index < COUNTERS; index++) {
        FX_INT("offsets", (const volatile char *)fx_counter(stats, index) - (const volatile char *)stats);
    }
}

static void observe_tally(struct cfa_stats *cluster, struct cfa_stats *processor)
{
    struct cfa_stats given = {0}, zero = {0};
    bool kept = true, drained = true;
    fx_fill_counters(&given, fx_param_text("processor"));
    for (int64_t left = fx_param_or("times", 1); left > 0; left--) {
        for (int index = 0; index < COUNTERS; index++) {
            *fx_counter(processor, index) = *fx_counter(&given, index);
        }
        cfa_stats_tally(cluster, processor);
        kept &= fx_same_counters(processor, &given);
        drained &= fx_same_counters(processor, &zero);
    }
    FX_BOOL("source_kept", kept);
    FX_BOOL("source_zero", drained);
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    const bool is_loose = fx_param_or("padding", 0) != 0;
    struct cfa_stats *cluster = fx_guarded_record(is_loose), *processor = fx_guarded_record(is_loose);
    observe_layout(cluster);
    if (fx_has_param("processor")) {
        cfa_stats_init(cluster);
        cfa_stats_init(processor);
        fx_fill_counters(cluster, fx_param_text("cluster"));
        observe_tally(cluster, processor);
    } else {
        for (int64_t left = fx_param_or("times", 1); left > 0; left--) {
            fx_fill_counters(cluster, fx_param_text("cluster"));
            cfa_stats_init(cluster);
        }
    }
    FX_LIST("counters");
    for (int index = 0; index < COUNTERS; index++) {
        FX_UINT("counters", *fx_counter(cluster, index));
    }
    FX_BOOL("surroundings_intact", fx_surroundings_intact(cluster, is_loose) && fx_surroundings_intact(processor, is_loose));
    return fx_end();
}
