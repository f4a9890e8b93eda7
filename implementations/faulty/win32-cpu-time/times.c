/* Stands in front of the system's clocks. A program calls a DLL through a pointer named __imp_FUNCTION, so this defines those.
 *
 * It also mends what Wine gets wrong or lacks, or every fault would be caught for Wine's mistakes: a thread or a child
 * records its own times before it waits, and cycles are made from the times. */
#include <win32_cpu_time.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* fault.h needs <dlfcn.h>. */
#define REAL(module, function) ((__typeof__(&function))(void (*)(void))GetProcAddress(GetModuleHandleA(module), #function))
#define REPLACE(function, ours) __typeof__(&function) __imp_##function = ours

typedef struct {
    int64_t user, kernel;
} spent;

static bool has(const char *variable, const char *value)
{
    return getenv(variable) != NULL && strcmp(getenv(variable), value) == 0;
}

static bool is(const char *kind)
{
    return has("FAULT_kind", kind);
}

static int64_t units(FILETIME time)
{
    return (int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

static FILETIME filetime(int64_t count)
{
    return (FILETIME){(DWORD)count, (DWORD)(count >> 32)};
}

static spent own(bool of_thread)
{
    FILETIME created, ended, kernel, user;
    of_thread ? REAL("kernel32", GetThreadTimes)(GetCurrentThread(), &created, &ended, &kernel, &user)
              : REAL("kernel32", GetProcessTimes)(GetCurrentProcess(), &created, &ended, &kernel, &user);
    return (spent){units(user), units(kernel)};
}

/* What the one other thread or child last recorded. The first process names the memory, and its child inherits the name. */
static spent *record(void)
{
    static spent *shared;
    char name[32];
    if (shared == NULL) {
        if (GetEnvironmentVariableA("FAULT_record", name, sizeof name) == 0) {
            snprintf(name, sizeof name, "tickproof-%lu", GetCurrentProcessId());
            SetEnvironmentVariableA("FAULT_record", name);
        }
        const HANDLE memory = CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, sizeof *shared, name);
        shared = MapViewOfFile(memory, FILE_MAP_WRITE, 0, 0, 0);
    }
    return shared;
}

/* The first event that is set says that the other one has worked. */
static BOOL WINAPI set_event(HANDLE event)
{
    if (record()->user == 0) {
        *record() = own(true);
    }
    return REAL("kernel32", SetEvent)(event);
}
REPLACE(SetEvent, set_event);

static spent changed(bool of_thread, bool is_own, bool has_ended, spent time)
{
    static int64_t readings;
    if (!has("FAULT_of", of_thread ? "thread" : "process")) {
        return time;
    }
    return is("real_time")                     ? (spent){(int64_t)GetTickCount64() * 10000, 0}
           : is("zero")                        ? (spent){0, 0}
           : is("microseconds")                ? (spent){time.user / 10, time.kernel / 10}
           : is("twice")                       ? (spent){time.user * 2, time.kernel * 2}
           : is("jitter")                      ? (spent){time.user + (readings++ % 64 == 0 ? 10000 : 0), time.kernel}
           : is("swapped")                     ? (spent){time.kernel, time.user}
           : is("the_other_scope") && is_own   ? own(!of_thread)
           : is("the_caller")                  ? own(of_thread)
           : is("lost_at_the_end") && has_ended ? (spent){0, 0}
           : is("with_children") && is_own     ? (spent){time.user + record()->user, time.kernel}
                                               : time;
}

static BOOL get_times(bool of_thread, HANDLE handle, FILETIME *created, FILETIME *ended, FILETIME *kernel, FILETIME *user)
{
    const HANDLE self = of_thread ? GetCurrentThread() : GetCurrentProcess();
    record();
    handle = handle == NULL && is("null_is_the_caller") ? self : handle;
    if (!(of_thread ? REAL("kernel32", GetThreadTimes) : REAL("kernel32", GetProcessTimes))(handle, created, ended, kernel, user)) {
        return FALSE;
    }
    const bool has_ended = handle != self && WaitForSingleObject(handle, 0) == WAIT_OBJECT_0;
    const spent truth = handle == self ? (spent){units(*user), units(*kernel)} : *record();
    const spent time = changed(of_thread, handle == self, has_ended, truth);
    *user = filetime(time.user);
    *kernel = filetime(time.kernel);
    if (is("dates_since_1970")) {
        *created = filetime(units(*created) - INT64_C(116444736000000000));
    }
    return TRUE;
}

static BOOL get_cycles(bool of_thread, HANDLE handle, ULONG64 *cycles)
{
    FILETIME created, ended, kernel, user;
    if (is("cycles_are_refused") || !get_times(of_thread, handle, &created, &ended, &kernel, &user)) {
        SetLastError(has("FAULT_error", "none") ? 0 : ERROR_NOT_SUPPORTED);
        return FALSE;
    }
    *cycles = is("constant_cycles") ? 1 : (ULONG64)(units(user) + units(kernel)) * 300;
    return TRUE;
}

static BOOL WINAPI thread_times(HANDLE handle, FILETIME *created, FILETIME *ended, FILETIME *kernel, FILETIME *user)
{
    return get_times(true, handle, created, ended, kernel, user);
}
REPLACE(GetThreadTimes, thread_times);

static BOOL WINAPI process_times(HANDLE handle, FILETIME *created, FILETIME *ended, FILETIME *kernel, FILETIME *user)
{
    return get_times(false, handle, created, ended, kernel, user);
}
REPLACE(GetProcessTimes, process_times);

static BOOL WINAPI thread_cycles(HANDLE handle, ULONG64 *cycles)
{
    return get_cycles(true, handle, cycles);
}
REPLACE(QueryThreadCycleTime, thread_cycles);

static BOOL WINAPI process_cycles(HANDLE handle, ULONG64 *cycles)
{
    return get_cycles(false, handle, cycles);
}
REPLACE(QueryProcessCycleTime, process_cycles);

clock_t clock(void)
{
    const spent used = own(false);
    return is("clock_is_cpu_time") ? (clock_t)((used.user + used.kernel) / 10000) : REAL("msvcrt", clock)();
}
