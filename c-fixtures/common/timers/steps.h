/* Sequences of timer calls: written in a case, or generated. docs/apis/timers.md has the notation. */
#ifndef TICKPROOF_TIMER_STEPS_H
#define TICKPROOF_TIMER_STEPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "scripted/shrink.h"

FX_SOURCE("steps.c")

typedef enum { STEP_WAIT, STEP_START, STEP_STOP, STEP_GET, STEP_DESTROY, STEP_SWITCH, STEP_KINDS } step_kind;

typedef struct {
    step_kind kind;
    int object; /* Made by the first step that names it. */
    int timer;
    int64_t wait_ns;
} step;

/* Objects are written a, b, c and d. The last starts on the clock that the case did not select. */
enum { OTHER_CLOCK_OBJECT = 3, MAX_OBJECTS = 4200, MAX_STEPS = 8 * MAX_OBJECTS };

typedef struct {
    step steps[MAX_STEPS];
    size_t count;
} sequence;

/* Reads decimal seconds exactly. */
int64_t parse_seconds(const char *text);
/* `t` in the script stands for `timer`, and `*` for every timer in turn, `stagger_ns` apart. */
void parse_script(sequence *out, const char *script, int timer, int64_t stagger_ns);
void tell_steps(fx_story *story, const step *steps, size_t count);

typedef struct {
    size_t length;
    int64_t unit_ns;    /* Every wait is a multiple of this, */
    int64_t longest_ns; /* and at most this. */
    bool both_clocks;
} random_shape;

/* The result has steps that are illegal where they stand. A replay passes over those. */
void generate_random(sequence *out, uint64_t *seed, const random_shape *shape);
/* Many objects that run at once, each for a time of its own. */
void generate_crowd(sequence *out);

#endif
