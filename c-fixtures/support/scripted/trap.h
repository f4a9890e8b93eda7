/* Extends the script to what no function of the program can replace: on Linux, a system call that a
 * library makes inline, and the CPU times in /proc's stat and schedstat files. */
#ifndef TICKPROOF_SCRIPTED_TRAP_H
#define TICKPROOF_SCRIPTED_TRAP_H

#include "clock.h"

FX_SOURCE("trap.c")

/* False on other systems, and under Valgrind or a sanitizer, whose own system calls would be caught. */
bool fx_clock_may_trap(void);
/* Applies for good to the calling thread, and to the threads and processes that it then starts. It takes
 * SIGSYS, and a program that is executed afterwards dies of it, so it is only for a library that needs it.
 * Returns false, having changed nothing, where the kernel or an emulator refuses. */
bool fx_clock_trap(void);
/* How many readings only the trap has caught. */
int64_t fx_clock_trapped_reads(void);

#endif
