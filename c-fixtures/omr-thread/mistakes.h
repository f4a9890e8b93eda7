/* For a fixture that makes too many calls to observe each: keeps the first thing that went wrong. */
#ifndef TICKPROOF_OMR_MISTAKES_H
#define TICKPROOF_OMR_MISTAKES_H

#include "scenario.h"

FX_SOURCE("mistakes.c")

/* Any thread may call it. */
void expect_that(bool holds, const char *otherwise);
/* The same, but a mistake ends the fixture, because a thread is stuck in the library. */
void insist_that(bool holds, const char *otherwise);
/* Observes `mistake`, which is "" if there was none. */
void observe_mistakes(void);

#endif
