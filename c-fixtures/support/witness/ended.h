#ifndef TICKPROOF_WITNESS_ENDED_H
#define TICKPROOF_WITNESS_ENDED_H

#include "fixture.h"

FX_SOURCE("ended.c")

/* Ends the case as a gap if the system itself succeeds with zero for a thread that has ended, as Wine does.
 * A library that passes such a zero on is not to blame. */
void fx_demand_times_of_ended_threads(void);

#endif
