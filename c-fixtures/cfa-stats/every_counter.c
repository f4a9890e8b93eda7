/* Holds init or tally to every counter that the record declares, and names those that go wrong. */
#include "counters.h"

#include <inttypes.h>
#include <stdio.h>

static int count;
static struct cfa_stats *cluster, *processor;

typedef struct {
    char text[200];
} complaint;

/* Keeps the first complaint about each counter. */
static void compare(complaint *complaints, struct cfa_stats *record, int index, uint64_t wanted)
{
    const uint64_t found = *fx_counter(record, index);
    if (found != wanted && complaints[index].text[0] == '\0') {
        snprintf(complaints[index].text, sizeof(complaint), "%s is %" PRIu64 ", not %" PRIu64, fx_counter_name(index),
                 found, wanted);
    }
}

static complaint *no_complaints(void)
{
    complaint *complaints = fx_guarded((size_t)count * sizeof *complaints);
    for (int index = 0; index < count; index++) {
        complaints[index].text[0] = '\0';
    }
    return complaints;
}

/* Round `count` has small counts in every counter. Those before it have one in a single counter,
 * and those after it have counts of every width. */
static uint64_t source_count(int round, int index, uint64_t *seed)
{
    if (round <= count) {
        return round == count || round == index ? (uint64_t)index + 1 : 0;
    }
    const uint64_t bits = fx_random(seed);
    return bits >> fx_random(seed) % 2 * (fx_random(seed) % 64);
}

static void check_init(int rounds)
{
    complaint *uncleared = no_complaints();
    uint64_t seed = 1;
    for (int round = 0; round < rounds; round++) {
        fx_poison(cluster, sizeof *cluster);
        for (int index = 0; index < count; index++) {
            *fx_counter(cluster, index) = source_count(round, index, &seed);
        }
        cfa_stats_init(cluster);
        for (int index = 0; index < count; index++) {
            compare(uncleared, cluster, index, 0);
        }
    }
    FX_LIST("uncleared");
    for (int index = 0; index < count; index++) {
        if (uncleared[index].text[0] != '\0') {
            FX_STRING("uncleared", uncleared[index].text);
        }
    }
}

static void check_tally(int rounds, bool drains)
{
    complaint *sums = no_complaints(), *sources = no_complaints();
    struct cfa_stats before, given;
    uint64_t seed = 1;
    for (int round = 0; round < rounds; round++) {
        cfa_stats_init(cluster);
        cfa_stats_init(processor);
        for (int index = 0; index < count; index++) {
            *fx_counter(cluster, index) = *fx_counter(&before, index) = round <= count ? 1000 : source_count(round, index, &seed);
            *fx_counter(processor, index) = *fx_counter(&given, index) = source_count(round, index, &seed);
        }
        cfa_stats_tally(cluster, processor);
        for (int index = 0; index < count; index++) {
            compare(sums, cluster, index, *fx_counter(&before, index) + *fx_counter(&given, index));
            compare(sources, processor, index, drains ? 0 : *fx_counter(&given, index));
        }
    }
    FX_LIST("in_the_cluster");
    FX_LIST("in_the_source");
    for (int index = 0; index < count; index++) {
        if (sums[index].text[0] != '\0') {
            FX_STRING("in_the_cluster", sums[index].text);
        }
        if (sources[index].text[0] != '\0') {
            FX_STRING("in_the_source", sources[index].text);
        }
    }
}

int main(int argc, char **argv)
{
    enum { RANDOM_ROUNDS = 500 };
    fx_begin(argc, argv);
    count = fx_find_counters();
    cluster = fx_guarded_record(false);
    processor = fx_guarded_record(false);
    if (fx_has_param("tally_drains")) {
        check_tally(count + 1 + RANDOM_ROUNDS, fx_param("tally_drains"));
    } else {
        check_init(count + 1 + RANDOM_ROUNDS);
    }
    FX_INT("counters", count);
    FX_BOOL("surroundings_intact", fx_surroundings_intact(cluster, false) && fx_surroundings_intact(processor, false));
    return fx_end();
}
