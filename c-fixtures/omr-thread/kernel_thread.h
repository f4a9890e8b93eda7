/* Threads as the kernel knows them. On Linux, define _GNU_SOURCE before any include. */
#ifndef TICKPROOF_OMR_KERNEL_THREAD_H
#define TICKPROOF_OMR_KERNEL_THREAD_H

#if defined(__linux__)
#include <sys/syscall.h>
#include <unistd.h>
#elif defined(_WIN32)
#include <windows.h>
#endif

#include "fixture.h"

/* 0 where the contract does not say which number that is. */
static inline uintptr_t kernel_id(void)
{
#if defined(__linux__)
    return (uintptr_t)syscall(SYS_gettid);
#elif defined(_WIN32)
    return GetCurrentThreadId();
#else
    return 0;
#endif
}

/* For a thread whose work is done. It may return too soon: a library may keep its threads. */
static inline void await_gone(uintptr_t id)
{
#if defined(__linux__)
    static int patience_ms = 2000;
    while (syscall(SYS_tgkill, getpid(), (pid_t)id, 0) == 0 && patience_ms-- > 0) {
        fx_sleep_ms(1);
    }
#else
    (void)id;
    fx_sleep_ms(40);
#endif
}

#endif
