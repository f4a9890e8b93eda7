/* What the totals of one object must be, given the calls made on it and when they were made. */
#ifndef TICKPROOF_TIMER_MODEL_H
#define TICKPROOF_TIMER_MODEL_H

#include "timer_api.h"

#include <stdbool.h>
#include <stdint.h>

FX_SOURCE("model.c")

/* A call happened between `before` and `after`, on each of two witness clocks. A library may
 * follow either. Under the scripted clock all four are the same. */
typedef struct {
    int64_t before_ns[2], after_ns[2];
} moment;

typedef struct {
    double interval_s; /* The error allowed in every interval, */
    double rate;       /* and in proportion to its length. */
    bool judges_close; /* Whether the close totals are modelled. */
} tolerance;

typedef struct {
    bool running;
    bool unspecified; /* The contract no longer says what the total is. */
    bool used_directly, derived;
    moment started, stopped;
    double least_s, most_s;
} timer_model;

typedef struct {
    timer_model timers[NUM_TIMERS];
    int fine_starts[2]; /* Within the current gross interval, for reading and for writing. */
} object_model;

void model_start(object_model *model, int timer, const moment *now, const tolerance *allowed);
void model_stop(object_model *model, int timer, const moment *now, const tolerance *allowed);
bool model_is_idle(const object_model *model);
/* Whether the total may read `seconds`. If so it must go on reading exactly that, so the errors
 * allowed in many intervals never add up to hide a lost one. */
bool model_accepts(object_model *model, int timer, double seconds);

#endif
