/* Windows' clocks as the script has them. They take the place of what the program and its DLLs import. */
#include "script.h"
#include "windows_imports.h"

#if defined(_WIN32)

#include <windows.h>

#define UNITS_BEFORE_1970 INT64_C(116444736000000000)
enum { NS_PER_UNIT = 100, NS_PER_MS = 1000000 };

typedef BOOL(WINAPI *times_function)(HANDLE, FILETIME *, FILETIME *, FILETIME *, FILETIME *);

static BOOL(WINAPI *real_counter)(LARGE_INTEGER *);
static ULONGLONG(WINAPI *real_tick_count)(void);
static void(WINAPI *real_date)(FILETIME *), (WINAPI *real_precise_date)(FILETIME *);
static times_function real_thread_times, real_process_times;
static int64_t counts_per_s;

static int64_t units_of(FILETIME time)
{
    return (int64_t)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime);
}

static FILETIME filetime_of(int64_t units)
{
    return (FILETIME){(DWORD)units, (DWORD)((uint64_t)units >> 32)};
}

static int64_t scripted_ns(fx_elapsed_kind kind, int64_t real_ns)
{
    int64_t held_ns;
    return fx_script_holds(FX_SYSTEM_CLOCK, &held_ns) ? held_ns : fx_script_elapsed_ns(kind, real_ns);
}

static int64_t date_ns(void(WINAPI *read)(FILETIME *))
{
    FILETIME now;
    read(&now);
    return (units_of(now) - UNITS_BEFORE_1970) * NS_PER_UNIT;
}

int64_t fx_routes_real_ns(fx_elapsed_kind kind)
{
    LARGE_INTEGER now;
    if (kind == FX_CALENDAR) {
        return date_ns(real_precise_date != NULL ? real_precise_date : real_date);
    }
    real_counter(&now);
    return now.QuadPart / counts_per_s * FX_NS_PER_S + now.QuadPart % counts_per_s * FX_NS_PER_S / counts_per_s;
}

static BOOL WINAPI counter(LARGE_INTEGER *now)
{
    const int64_t time_ns = scripted_ns(FX_STEADY, fx_routes_real_ns(FX_STEADY));
    now->QuadPart =
        time_ns / FX_NS_PER_S * counts_per_s + (time_ns % FX_NS_PER_S * counts_per_s + FX_NS_PER_S / 2) / FX_NS_PER_S;
    return TRUE;
}

static ULONGLONG WINAPI tick_count(void)
{
    return (ULONGLONG)(scripted_ns(FX_STEADY, (int64_t)real_tick_count() * NS_PER_MS) / NS_PER_MS);
}

static DWORD WINAPI narrow_tick_count(void)
{
    return (DWORD)tick_count();
}

static void WINAPI date(FILETIME *now)
{
    *now = filetime_of(scripted_ns(FX_CALENDAR, date_ns(real_date)) / NS_PER_UNIT + UNITS_BEFORE_1970);
}

static void WINAPI precise_date(FILETIME *now)
{
    *now = filetime_of(scripted_ns(FX_CALENDAR, fx_routes_real_ns(FX_CALENDAR)) / NS_PER_UNIT + UNITS_BEFORE_1970);
}

/* Windows soon gives an ended thread's number to another. */
static uint64_t key_of(DWORD id, FILETIME created)
{
    return (uint64_t)units_of(created) * 65537 + id;
}

uint64_t fx_routes_thread_key(void)
{
    FILETIME created, unused;
    real_thread_times(GetCurrentThread(), &created, &unused, &unused, &unused);
    return key_of(GetCurrentThreadId(), created);
}

static BOOL cpu_times(times_function read, HANDLE subject, FILETIME *created, FILETIME *ended, FILETIME *kernel,
                      FILETIME *user)
{
    if (fx_script_refuses_cpu()) {
        SetLastError(ERROR_ACCESS_DENIED);
        return FALSE;
    }
    if (!read(subject, created, ended, kernel, user)) {
        return FALSE;
    }
    const fx_cpu added = fx_script_pretended(read == real_process_times       ? FX_WHOLE_PROCESS
                                             : subject == GetCurrentThread() ? FX_CALLING_THREAD
                                                                             : key_of(GetThreadId(subject), *created));
    *kernel = filetime_of(units_of(*kernel) + added.system_ns / NS_PER_UNIT);
    *user = filetime_of(units_of(*user) + added.user_ns / NS_PER_UNIT);
    fx_script_after_cpu_read();
    return TRUE;
}

static BOOL WINAPI thread_times(HANDLE thread, FILETIME *created, FILETIME *ended, FILETIME *kernel, FILETIME *user)
{
    return cpu_times(real_thread_times, thread, created, ended, kernel, user);
}

static BOOL WINAPI process_times(HANDLE process, FILETIME *created, FILETIME *ended, FILETIME *kernel, FILETIME *user)
{
    return cpu_times(real_process_times, process, created, ended, kernel, user);
}

bool fx_routes_exist(void)
{
    return true;
}

#define FIND(pointer, name) (pointer = (__typeof__(pointer))(fx_function)GetProcAddress(kernel, name))

/* Before main, because a library may look a function up once and keep it. */
__attribute__((constructor)) static void take_over(void)
{
    static const fx_replacement replacements[] = {
        {"QueryPerformanceCounter", (fx_function)counter},
        {"GetTickCount64", (fx_function)tick_count},
        {"GetTickCount", (fx_function)narrow_tick_count},
        {"GetSystemTimeAsFileTime", (fx_function)date},
        {"GetSystemTimePreciseAsFileTime", (fx_function)precise_date},
        {"GetThreadTimes", (fx_function)thread_times},
        {"GetProcessTimes", (fx_function)process_times},
    };
    const HMODULE kernel = GetModuleHandleA("kernel32.dll");
    LARGE_INTEGER rate;
    QueryPerformanceFrequency(&rate);
    counts_per_s = rate.QuadPart;
    FIND(real_counter, "QueryPerformanceCounter");
    FIND(real_tick_count, "GetTickCount64");
    FIND(real_date, "GetSystemTimeAsFileTime");
    FIND(real_precise_date, "GetSystemTimePreciseAsFileTime");
    FIND(real_thread_times, "GetThreadTimes");
    FIND(real_process_times, "GetProcessTimes");
    fx_replace_imports(replacements, sizeof replacements / sizeof *replacements);
}

#endif
