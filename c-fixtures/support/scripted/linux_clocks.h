/* Linux's clocks as the script has them. Each answer is 0 or a negated error number, as from the kernel. */
#ifndef TICKPROOF_SCRIPTED_LINUX_CLOCKS_H
#define TICKPROOF_SCRIPTED_LINUX_CLOCKS_H

#include "script.h"

FX_SOURCE("linux_libc.c")

/* The kernel's own structures, which on a 32-bit system need not be the C library's. */
typedef struct {
    long seconds, fraction;
} fx_kernel_time;

typedef struct {
    fx_kernel_time user, system; /* In microseconds. */
    long counts[14];
} fx_kernel_usage;

long fx_linux_clock(int clock, int64_t *time_ns);
long fx_linux_usage(int who, fx_kernel_usage *usage);

#endif
