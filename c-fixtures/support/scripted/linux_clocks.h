/* Linux's clocks as the script has them. Each answer is 0 or a negated error number, as from the kernel. */
#ifndef TICKPROOF_SCRIPTED_LINUX_CLOCKS_H
#define TICKPROOF_SCRIPTED_LINUX_CLOCKS_H

#include "linux_kernel.h"
#include "script.h"

#if defined(__linux__)
#include <sys/syscall.h>
#endif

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
/* As times(): gives the elapsed ticks, and cannot fail. `spent` is four counts of ticks, or NULL. */
long fx_linux_times(long *spent);
/* Pretended time in the ticks of times() and /proc. The kernel has rounded the real part down, so this rounds up,
 * which keeps the sum within a tick. */
int64_t fx_linux_ticks(int64_t pretended_ns);

#if defined(SYS_clock_gettime64)
#define FX_CLOCK_SYSTEM_CALLS SYS_clock_gettime, SYS_gettimeofday, SYS_getrusage, SYS_times, SYS_clock_gettime64
#else
#define FX_CLOCK_SYSTEM_CALLS SYS_clock_gettime, SYS_gettimeofday, SYS_getrusage, SYS_times
#endif
/* Answers one of those system calls. False for any other. */
bool fx_linux_clock_call(long number, const long *arguments, long *result);

#endif
