/* Runs a function one machine instruction at a time, by the processor's trap flag. */
#ifndef TICKPROOF_STEPPING_STEP_H
#define TICKPROOF_STEPPING_STEP_H

#include "fixture.h"

FX_SOURCE("step.c")

typedef struct {
    uintptr_t address;
    bool is_atomic; /* It reads and writes memory as one operation, as a compare-and-swap does. */
    bool is_private; /* It surely touches only registers and the stack, so no other thread can tell when it ran. */
} fx_instruction;

/* Skips the case unless it runs on x86 Linux, natively and without ThreadSanitizer. */
void fx_require_stepping(void);

/* Calls `before` ahead of each instruction of `body`, in a signal handler. The rest of `body` runs
 * freely once `before` returns false, or `body` changes its signals or starts a thread. */
void fx_step_through(void (*body)(void), bool (*before)(fx_instruction next));

#endif
