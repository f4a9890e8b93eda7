/* A whole fixture, main included, that runs an API's routines. The API's file adds only the FX_SOURCE of those.
 *   lives          how often each routine is run
 *   rounds         in place of that, keeps a ledger (ledger/leaks.h) and observes `leaks`
 *   allowed_bytes  what the ledger lets each round keep
 * It observes `wrong_answer`, which is empty if all is well. */
#ifndef TICKPROOF_CIRCUMSTANCES_LIVES_H
#define TICKPROOF_CIRCUMSTANCES_LIVES_H

#include "fixture.h"

FX_SOURCE("lives.c")

#endif
