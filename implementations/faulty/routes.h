/* The ways in which a wrapper can reach Linux's clocks, chosen by the setting `route`. */
#ifndef TICKPROOF_FAULTY_ROUTES_H
#define TICKPROOF_FAULTY_ROUTES_H

#include "fault.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Elsewhere the C library's own syscall(), which lies behind the fixture's, is just as far out of sight. */
static inline long inline_system_call(long number, long first, void *second)
{
#if defined(__x86_64__)
    __asm__ volatile("syscall" : "+a"(number) : "D"(first), "S"(second) : "rcx", "r11", "memory");
    return number;
#else
    return REAL(syscall)(number, first, second);
#endif
}

/* The route "vdso" is the C library's own function, which for elapsed time makes no system call at all. */
static inline bool clock_by_route(clockid_t clock, struct timespec *now)
{
    return (FAULT_HAS("route", "system_call") ? syscall(SYS_clock_gettime, clock, now)
            : FAULT_HAS("route", "inline")    ? inline_system_call(SYS_clock_gettime, clock, now)
            : FAULT_HAS("route", "vdso")      ? REAL(clock_gettime)(clock, now)
                                              : clock_gettime(clock, now))
           == 0;
}

static inline bool usage_by_route(int who, struct rusage *usage)
{
    return (FAULT_HAS("route", "inline") ? inline_system_call(SYS_getrusage, who, usage)
                                         : syscall(SYS_getrusage, who, usage))
           == 0;
}

#endif
