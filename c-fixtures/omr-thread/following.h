/* Whether a time function follows the scripted CPU clocks, so that work may be pretended. */
#ifndef TICKPROOF_OMR_FOLLOWING_H
#define TICKPROOF_OMR_FOLLOWING_H

#include "readers.h"
#include "scripted/clock.h"

FX_SOURCE("following.c")

/* Pretends a little work to find out, and sets the trap if nothing less will do. A false answer leaves none
 * of that work behind. The real clocks are tried with more, so a library that follows wrongly fails there. */
bool follows_script(const meter *own);
/* The same when another thread reads this one too, as a library may then take another route. */
bool follows_script_from_afar(const meter *own);
/* Lists those of the meters that do not, and returns how many. If there are any, no pretended work is left. */
int find_unscripted(const meter *meters, int count, meter *unscripted);
/* Ends the case as a gap if it does not. */
void demand_following(const meter *own);
/* Whether every part of the reading is within two ticks of the witness. */
bool is_near(const sample *taken);

#endif
