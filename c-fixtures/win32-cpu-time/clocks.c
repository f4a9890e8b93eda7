#include "times.h"

static int last_error(void)
{
    return GetLastError() == 0 ? FAILED_WITHOUT_ERROR : (int)(GetLastError() & 0x7FFFFFFF);
}

int64_t win32_units(FILETIME time)
{
    return (int64_t)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime);
}

int win32_read_times(cpu_scope scope, HANDLE handle, win32_times *times)
{
    FX_POISON(*times);
    SetLastError(0);
    const BOOL succeeded = (scope == OF_THREAD ? GetThreadTimes : GetProcessTimes)(
        handle, &times->created, &times->ended, &times->kernel, &times->user);
    return succeeded ? 0 : last_error();
}

int win32_read_cycles(cpu_scope scope, HANDLE handle, ULONG64 *cycles)
{
    FX_POISON(*cycles);
    SetLastError(0);
    return (scope == OF_THREAD ? QueryThreadCycleTime : QueryProcessCycleTime)(handle, cycles) ? 0 : last_error();
}

cpu_reading win32_reading(const win32_times *times)
{
    const uint64_t user_ns = (uint64_t)win32_units(times->user) * 100, system_ns = (uint64_t)win32_units(times->kernel) * 100;
    return (cpu_reading){.total_ns = (int64_t)(user_ns + system_ns),
                         .user_ns = (int64_t)user_ns,
                         .system_ns = (int64_t)system_ns,
                         .is_malformed = win32_units(times->user) < 0 || win32_units(times->kernel) < 0};
}

static int read_times(cpu_scope scope, HANDLE handle, cpu_reading *reading)
{
    win32_times times;
    const int error = win32_read_times(scope, handle, &times);
    *reading = win32_reading(&times);
    return error;
}

static int read_cycles(cpu_scope scope, HANDLE handle, cpu_reading *reading)
{
    ULONG64 cycles;
    const int error = win32_read_cycles(scope, handle, &cycles);
    reading->total_ns = (int64_t)cycles;
    return error;
}

#define READER(name, call) static int read_##name(cpu_reading *reading) { return call; }
READER(process_times, read_times(OF_PROCESS, GetCurrentProcess(), reading))
READER(thread_times, read_times(OF_THREAD, GetCurrentThread(), reading))
READER(process_cycles, read_cycles(OF_PROCESS, GetCurrentProcess(), reading))
READER(thread_cycles, read_cycles(OF_THREAD, GetCurrentThread(), reading))

const cpu_clock cpu_clocks[] = {
    {"process_times", OF_PROCESS, read_process_times, false},
    {"thread_times", OF_THREAD, read_thread_times, false},
    {"process_cycles", OF_PROCESS, read_process_cycles, true},
    {"thread_cycles", OF_THREAD, read_thread_cycles, true},
    {0},
};
