/* The CPU clocks of POSIX and Linux. The declarations are the system's own: this header only gathers them,
 * and says which optional parts exist. Include it first, for its feature macro.
 *
 * To leave out a part that a system announces but cannot compile or link, define its HAS_ macro as 0 in CFLAGS. */
#ifndef POSIX_CPU_TIME_H
#define POSIX_CPU_TIME_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* RUSAGE_THREAD */
#endif

#include <pthread.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#ifndef HAS_FORK
#if defined(__wasi__)
#define HAS_FORK 0
#else
#define HAS_FORK 1
#endif
#endif

#ifndef HAS_CLOCK_GETCPUCLOCKID
#if defined(_POSIX_CPUTIME) && _POSIX_CPUTIME >= 0 && !defined(__wasi__)
#define HAS_CLOCK_GETCPUCLOCKID 1
#else
#define HAS_CLOCK_GETCPUCLOCKID 0
#endif
#endif

#ifndef HAS_PTHREAD_GETCPUCLOCKID
#if defined(_POSIX_THREAD_CPUTIME) && _POSIX_THREAD_CPUTIME >= 0 && !defined(__wasi__)
#define HAS_PTHREAD_GETCPUCLOCKID 1
#else
#define HAS_PTHREAD_GETCPUCLOCKID 0
#endif
#endif

#if HAS_FORK
#include <sys/wait.h>
#endif

#endif
