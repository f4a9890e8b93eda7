/* What the steps of an accounting script share: the current arguments, and the answers so far. */
#ifndef TICKPROOF_OMR_STEP_H
#define TICKPROOF_OMR_STEP_H

#include "clock_hooks.h"

#include "actors.h"
#include "ledger.h"

enum { MS = 1000000 };
static const int64_t DAY = (int64_t)86400 * 1000 * MS;

static actor main_actor;
static int step_category;
static char step_word[16];

static struct {
    bool refused;
    int64_t answers, drops;
    J9ThreadsCpuUsage last;
    int64_t last_before_ns, last_after_ns;
} history;

static void note_status(intptr_t status)
{
    /* Where there is no thread clock, changing a category may fail too. */
    if (status != 0 && !history.refused) {
        FX_INT("failed_steps", status);
    }
}

#endif
