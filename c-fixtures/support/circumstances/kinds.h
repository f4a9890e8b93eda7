/* The circumstances themselves. Each sets its scene, calls `body` once, and returns when that is over. */
#ifndef TICKPROOF_CIRCUMSTANCES_KINDS_H
#define TICKPROOF_CIRCUMSTANCES_KINDS_H

#include "circumstances.h"
#include "living.h"

FX_SOURCE("history.c")
void fx_after_earlier_calls(void (*body)(void));
void fx_after_errors(void (*body)(void));
void fx_among_live_objects(void (*body)(void));

FX_SOURCE("signals.c")
void fx_under_signals(void (*body)(void));

FX_SOURCE("forks.c")
void fx_in_forked_child(void (*body)(void));
void fx_after_child(void (*body)(void));
void fx_after_busy_forks(void (*body)(void));

FX_SOURCE("threads.c")
void fx_on_named_thread(void (*body)(void));
void fx_on_small_stack(void (*body)(void));
void fx_beside_busy_threads(void (*body)(void));
void fx_among_live_threads(void (*body)(void));

FX_SOURCE("wakeups.c")
void fx_with_spurious_wakeups(void (*body)(void));

#endif
