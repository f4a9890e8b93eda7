/* What belongs to the caller, and no library may change. */
#ifndef TICKPROOF_LEDGER_CALLER_H
#define TICKPROOF_LEDGER_CALLER_H

#include "fixture.h"

FX_SOURCE("caller.c")

/* Gives the process and this thread locales, handlers, a mask and timers that no default matches, and notes it all. */
void fx_watch_callers_state(void);
/* Turns each setting that has two states to the other, or back. A library that "restores" a fixed one then shows. */
void fx_invert_callers_state(bool is_inverted);
/* The first thing that is no longer as it was, or NULL. It is always NULL on another thread. */
const char *fx_callers_state_change(void);

#endif
