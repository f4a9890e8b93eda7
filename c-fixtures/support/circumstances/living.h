/* Runs routines. For the circumstances and the ledger, not for an API's own sources. */
#ifndef TICKPROOF_CIRCUMSTANCES_LIVING_H
#define TICKPROOF_CIRCUMSTANCES_LIVING_H

#include "routines.h"

FX_SOURCE("living.c")

/* What the circumstances change about every life. */
extern struct fx_living {
    void (*before_step)(const fx_life *life);
    void (*after_step)(const fx_life *life);
    bool changes_threads, has_own_thread;
    bool observes_wrong_answers; /* Otherwise the fixture has observations of its own, and one goes to stderr. */
} fx_living;

/* The routines that the parameter `routines` names. By default, all but those that must be named. */
size_t fx_routine_count(void);
const fx_routine *fx_routine_at(size_t index);
/* Runs the API's `prepare` once, if it has routines. */
void fx_prepare_routines(void);

/* Makes an object and uses it once. */
fx_life *fx_start_life(const fx_routine *routine);
void fx_finish_life(fx_life *life);
void fx_live(const fx_routine *routine);
void fx_live_each(void);

/* The last call on a thread that may have taken a step. */
void fx_leave_thread(void);

#endif
