/* omrthread_get_thread_times without the API's headers, which have had it and its type only since 2024.
 * A fixture that names neither still compiles with older ones. The abi cases check the declaration. */
#ifndef TICKPROOF_OMR_THREAD_TIMES_H
#define TICKPROOF_OMR_THREAD_TIMES_H

#include "fixture.h"

FX_SOURCE("thread_times.c")

/* The user time, then the system time. */
intptr_t call_get_thread_times(int64_t times_ns[2]);

#endif
