/* The CPU times in Linux's /proc, with pretended work added. */
#ifndef TICKPROOF_SCRIPTED_PROC_TIMES_H
#define TICKPROOF_SCRIPTED_PROC_TIMES_H

#include "linux_clocks.h"

FX_SOURCE("proc_times.c")

/* Answers a read, readv or pread64 of one of this process's stat or schedstat files. False for any other file. */
bool fx_proc_times_call(long number, const long *arguments, long *result);

#endif
