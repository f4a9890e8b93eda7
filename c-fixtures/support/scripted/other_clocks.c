/* A system where a program cannot count on replacing a shared library's clocks. */
#include "script.h"

#if !defined(__linux__) && !defined(_WIN32)

#include <time.h>

bool fx_routes_exist(void)
{
    return false;
}

uint64_t fx_routes_thread_key(void)
{
    return FX_CALLING_THREAD;
}

int64_t fx_routes_real_ns(fx_elapsed_kind kind)
{
    struct timespec now;
    if (clock_gettime(kind == FX_STEADY ? CLOCK_MONOTONIC : CLOCK_REALTIME, &now) != 0) {
        fx_inconclusive("the system refused to tell the time");
    }
    return now.tv_sec * FX_NS_PER_S + now.tv_nsec;
}

#endif
