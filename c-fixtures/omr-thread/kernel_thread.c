#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* syscall */
#endif
#include "kernel_thread.h"

#if defined(__linux__)
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
#elif defined(_WIN32)
#include <windows.h>
#endif

uintptr_t own_kernel_id(void)
{
#if defined(__linux__)
    return (uintptr_t)syscall(SYS_gettid);
#elif defined(_WIN32)
    return GetCurrentThreadId();
#else
    return 0;
#endif
}

bool await_gone(uintptr_t id)
{
#if defined(__linux__)
    static int patience_ms = 2000;
    while (syscall(SYS_tgkill, getpid(), (pid_t)id, 0) == 0 && patience_ms-- > 0) {
        fx_sleep_ms(1);
    }
    return patience_ms >= 0;
#else
    (void)id;
    fx_sleep_ms(40);
    return false;
#endif
}

void nap_until_gone(uintptr_t id)
{
#if defined(__linux__)
    enum { MOST_NAPS = 20000, NAP_NS = 20000 };
    /* A library may keep its threads for later, and then is waited for only once. */
    static bool keeps_threads;
    for (int naps = 0; !keeps_threads && syscall(SYS_tgkill, getpid(), (pid_t)id, 0) == 0; naps++) {
        nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
        keeps_threads = naps == MOST_NAPS;
    }
#else
    (void)id;
#endif
}
