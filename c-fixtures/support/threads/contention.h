/* Threads that make the same calls side by side, for as long as it takes them to meet often. */
#ifndef TICKPROOF_THREADS_CONTENTION_H
#define TICKPROOF_THREADS_CONTENTION_H

#include "fixture.h"

FX_SOURCE("contention.c")

enum { FX_CONTENDERS = 4 };

/* Runs `body` on FX_CONTENDERS new threads that are spread over the cores, and waits for them. */
void fx_contend(void (*body)(int number));
/* Within a body: waits until every contender has come this far, and lets them go at one instant. Once only. */
void fx_line_up(void);
/* Within a body, before each lap. False once the threads have met `meetings` times, or have had time to. */
bool fx_another_lap(int number, int meetings);

#endif
