/* The step of an accounting script that stops one call at each of its clock readings, and makes another meanwhile.
 * That opens the window between reading a clock and booking it, and outlasts a rival's patience for a lock. */
#ifndef TICKPROOF_OMR_OVERLAP_STEP_H
#define TICKPROOF_OMR_OVERLAP_STEP_H

#include "work_steps.h"

FX_SOURCE("overlap_step.c")

/* An upper limit. */
enum { OVERLAP_STINTS = 400 };

/* The word is the call that is stopped: query, set, attach, detach or end. Each of those is its rival in turn,
 * and so is a change to the stopped thread's category. The parameter `stall_ms` is how long a blocked rival waits. */
void overlap_step(actor *self);

#endif
