/* What the steps of an accounting script share: the current arguments, and the answers so far. */
#ifndef TICKPROOF_OMR_STEP_H
#define TICKPROOF_OMR_STEP_H

#include "actors.h"
#include "ledger.h"
#include "scripted/clock.h"

FX_SOURCE("step.c")

enum { MS = 1000000 };
#define DAY ((int64_t)86400 * 1000 * MS)

typedef struct {
    bool refused;
    int64_t answers, drops;
    J9ThreadsCpuUsage last;
    int64_t last_before_ns, last_after_ns;
} answer_history;

extern actor main_actor;
extern int step_category;
extern char step_word[16];
extern answer_history past_answers;

void note_status(intptr_t status);

#endif
