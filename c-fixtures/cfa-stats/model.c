/* Holds seeded random sequences of init, count and tally, on neighbouring records, against plain
 * arithmetic. A sequence that disagrees is shrunk before it is reported. */
#include "counters.h"

#include <inttypes.h>
#include <stdio.h>

#include "scripted/shrink.h"

FX_SOURCE("scripted/shrink.c")

enum { RECORDS = 4, LENGTH = 120 };

typedef struct {
    enum { INIT, COUNT, TALLY } kind;
    int record, source, index;
    uint64_t amount;
} step;

static struct cfa_stats *records;
static bool drains;
static fx_story mismatch;

static void tell_number(const char *before, uint64_t number)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    fx_tell(&mismatch, "%s%s", before, digits);
}

static void tell_steps(const step *steps, size_t count)
{
    mismatch.size = 0;
    for (const step *next = steps; next < steps + count; next++) {
        if (next->kind == INIT) {
            fx_tell(&mismatch, "init(%c)", 'a' + next->record);
        } else if (next->kind == TALLY) {
            fx_tell(&mismatch, "tally(%c, %c)", 'a' + next->record, 'a' + next->source);
        } else {
            fx_tell(&mismatch, "%c.%s", 'a' + next->record, fx_counter_name(next->index));
            tell_number(" += ", next->amount);
        }
        fx_tell(&mismatch, next + 1 < steps + count ? "; " : " => ");
    }
}

static void perform(const step *next, uint64_t model[RECORDS][COUNTERS])
{
    if (next->kind == COUNT) {
        *fx_counter(&records[next->record], next->index) += next->amount;
        model[next->record][next->index] += next->amount;
        return;
    }
    if (next->kind == INIT) {
        cfa_stats_init(&records[next->record]);
    } else {
        cfa_stats_tally(&records[next->record], &records[next->source]);
    }
    for (int index = 0; index < COUNTERS; index++) {
        uint64_t *sum = &model[next->record][index], *source = &model[next->source][index];
        *sum = next->kind == INIT ? 0 : *sum + *source;
        *source = next->kind == TALLY && drains ? 0 : *source;
    }
}

static bool fails(const void *sequence, size_t count)
{
    const step *steps = sequence;
    uint64_t model[RECORDS][COUNTERS] = {{0}};
    for (int record = 0; record < RECORDS; record++) {
        records[record] = (struct cfa_stats){0};
    }
    for (size_t done = 0; done < count; done++) {
        perform(&steps[done], model);
        for (int cell = 0; cell < RECORDS * COUNTERS; cell++) {
            const int record = cell / COUNTERS, index = cell % COUNTERS;
            if (*fx_counter(&records[record], index) != model[record][index]) {
                tell_steps(steps, done + 1);
                fx_tell(&mismatch, "%c.%s", 'a' + record, fx_counter_name(index));
                tell_number(" is ", *fx_counter(&records[record], index));
                tell_number(", not ", model[record][index]);
                return true;
            }
        }
    }
    return false;
}

static step random_step(uint64_t *seed)
{
    step next;
    const uint64_t roll = fx_random(seed) % 10;
    next.kind = roll == 0 ? INIT : roll < 6 ? COUNT : TALLY;
    next.record = (int)(fx_random(seed) % RECORDS);
    next.source = (next.record + 1 + (int)(fx_random(seed) % (RECORDS - 1))) % RECORDS;
    next.index = (int)(fx_random(seed) % COUNTERS);
    /* Every width is as likely as any other. */
    next.amount = fx_random(seed);
    next.amount = fx_awkward(next.amount >> fx_random(seed) % 64);
    return next;
}

int main(int argc, char **argv)
{
    step steps[LENGTH];
    fx_begin(argc, argv);
    uint64_t seed = fx_param_unsigned("seed");
    drains = fx_param("tally_drains");
    records = fx_guarded(RECORDS * sizeof *records);
    for (int64_t left = fx_param("sequences"); left > 0 && mismatch.size == 0; left--) {
        for (int i = 0; i < LENGTH; i++) {
            steps[i] = random_step(&seed);
        }
        if (fails(steps, LENGTH)) {
            fx_shrink(steps, LENGTH, sizeof *steps, fails);
        }
    }
    FX_STRING("mismatch", mismatch.data);
    return fx_end();
}
