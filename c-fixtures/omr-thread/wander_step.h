/* The step of an accounting script that makes seeded random legal calls, and books the work by a model. */
#ifndef TICKPROOF_OMR_WANDER_STEP_H
#define TICKPROOF_OMR_WANDER_STEP_H

#include "work_steps.h"

FX_SOURCE("wander_step.c")

enum { WANDER_STINTS = 400 };

/* Reads the parameter `seed`. The monitor must be on. */
void wander_step(actor *self);

#endif
