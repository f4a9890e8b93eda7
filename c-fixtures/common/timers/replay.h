/* Makes the calls of a sequence on the library, and holds its answers against the model. */
#ifndef TICKPROOF_TIMER_REPLAY_H
#define TICKPROOF_TIMER_REPLAY_H

#include "model.h"
#include "steps.h"

FX_SOURCE("replay.c")

typedef struct {
    fx_clock clock;
    bool scripted;     /* Otherwise a wait is a sleep, and real clocks are read around each call. */
    int64_t origin_ns; /* Where the scripted clock starts. */
    tolerance allowed[FX_CLOCK_COUNT];
    int64_t rounds; /* Passes over the sequence, on the same objects. */
    bool watches;   /* Reads every total after every step, not just at a `get` and at the end. */
    bool misuses;   /* Makes illegal calls too, and consults no model. */
} replay_options;

typedef struct {
    fx_story mismatch; /* Empty if the library agreed with the model. */
    double last_get_s;
} replay_result;

/* Starts with no objects. Scripted time never runs back, so a later replay begins at a later second. */
void replay(const step *steps, size_t count, const replay_options *options, replay_result *result);

#endif
