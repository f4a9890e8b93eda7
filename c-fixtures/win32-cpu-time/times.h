/* The CPU clocks of any thread or process, by its handle. */
#ifndef TICKPROOF_WIN32_TIMES_H
#define TICKPROOF_WIN32_TIMES_H

#include <win32_cpu_time.h>

#include "common/cpu-time/clocks.h"

typedef struct {
    FILETIME created, ended, kernel, user;
} win32_times;

/* Each gives 0 or an error, as cpu_clock's `read` does. */
int win32_read_times(cpu_scope scope, HANDLE handle, win32_times *times);
int win32_read_cycles(cpu_scope scope, HANDLE handle, ULONG64 *cycles);

int64_t win32_units(FILETIME time);
cpu_reading win32_reading(const win32_times *times);

#endif
