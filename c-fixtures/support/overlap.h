/* Evidence that threads ran side by side, which a race needs.
 *
 * After each short burst a thread signs a shared word. Finding another thread's signature there is
 * a handover. Time slicing gives a few hundred of those a second and two busy cores give a million,
 * so many handovers in a short time prove real overlap, however loaded the machine. */
#ifndef TICKPROOF_OVERLAP_H
#define TICKPROOF_OVERLAP_H

#include "fixture.h"

FX_SOURCE("threads/overlap.c")

/* How many there have been. Only sign_for writes it. */
extern volatile int handovers;
void sign_for(int number);

/* Spreads the threads over the allowed cores, where a busy scheduler might queue them all on one.
 * Returns the number of cores, or 0 if it is not known. */
int take_core(int number);

#endif
