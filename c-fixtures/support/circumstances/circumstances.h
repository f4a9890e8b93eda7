/* Puts the process into the circumstances of a real caller. See docs/writing-cases.md. */
#ifndef TICKPROOF_CIRCUMSTANCES_H
#define TICKPROOF_CIRCUMSTANCES_H

#include "fixture.h"

FX_SOURCE("circumstances.c")

/* Enters each circumstance that the parameter `circumstance` lists, in order, and calls `body` within them all. */
void fx_under_circumstances(void (*body)(void));

/* How many signals of the circumstance `signals` have interrupted the thread that runs the body. */
size_t fx_interruptions(void);

#endif
