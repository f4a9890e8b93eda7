/* Reads the clocks of another thread or process through a handle: while it is blocked, and once it has ended. */
#include "times.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/cpu-time/work.h"

/* What the other one needs. A child process inherits the events, and gets all three on its command line. */
typedef struct {
    HANDLE has_worked, may_end;
    int64_t amount_ns;
} errand;

static DWORD WINAPI serve(void *argument)
{
    const errand *told = argument;
    cpu_work(IN_USER_MODE, told->amount_ns);
    SetEvent(told->has_worked);
    /* A child must not outlive a parent that crashed by much. */
    WaitForSingleObject(told->may_end, 60000);
    return 0;
}

static HANDLE start_process(const errand *told)
{
    wchar_t program[4096], command[128];
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION started;
    swprintf(command, 128, L"fixture --serve %ld %ld %lld", HandleToLong(told->has_worked), HandleToLong(told->may_end),
             (long long)told->amount_ns);
    GetModuleFileNameW(NULL, program, 4096);
    return CreateProcessW(program, command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &started) ? started.hProcess : NULL;
}

/* The time of day, in the units of a FILETIME. */
static int64_t now(void)
{
    FILETIME time;
    GetSystemTimeAsFileTime(&time);
    return win32_units(time);
}

static void life_of_another(const cpu_clock *clock)
{
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    errand told = {CreateEventW(&inherited, TRUE, FALSE, NULL), CreateEventW(&inherited, TRUE, FALSE, NULL), cpu_ticks_ns(8)};
    win32_times blocked, later, ended;
    const int64_t start = now(), own_before_ns = cpu_total_ns(clock);
    const HANDLE other = clock->scope == OF_THREAD ? CreateThread(NULL, 0, serve, &told, 0, NULL) : start_process(&told);
    const HANDLE either[] = {told.has_worked, other};
    if (other == NULL || WaitForMultipleObjects(2, either, FALSE, INFINITE) != WAIT_OBJECT_0) {
        fx_gap("the system would not run another thread or process", "run it where a program may start both");
    }
    const int64_t own_while_it_works_ns = cpu_total_ns(clock) - own_before_ns;
    FX_INT("error", win32_read_times(clock->scope, other, &blocked));
    cpu_work(IN_USER_MODE, cpu_ticks_ns(5));
    FX_INT("later_error", win32_read_times(clock->scope, other, &later));

    const int64_t released = now(), own_released_ns = cpu_total_ns(clock);
    SetEvent(told.may_end);
    WaitForSingleObject(other, INFINITE);
    /* Its remains may outlast the signal on its handle. */
    cpu_sleep_ticks(5);
    FX_INT("ended_error", win32_read_times(clock->scope, other, &ended));
    FX_INT("own_gain_ns", own_while_it_works_ns + cpu_total_ns(clock) - own_released_ns);

    FX_INT("worked_ns", told.amount_ns);
    FX_INT("reading_ns", win32_reading(&blocked).total_ns);
    FX_INT("gained_while_blocked_ns", win32_reading(&later).total_ns - win32_reading(&blocked).total_ns);
    FX_INT("final_ns", win32_reading(&ended).total_ns);
    FX_REAL("created_ms", (double)(win32_units(ended.created) - start) / 1e4);
    FX_REAL("released_ms", (double)(released - start) / 1e4);
    FX_REAL("exited_ms", (double)(win32_units(ended.ended) - start) / 1e4);
    FX_REAL("read_ms", (double)(now() - start) / 1e4);
}

static void bad_handle(const cpu_clock *clock)
{
    win32_times times;
    ULONG64 cycles;
    FX_INT("error", clock->counts_cycles ? win32_read_cycles(clock->scope, NULL, &cycles)
                                         : win32_read_times(clock->scope, NULL, &times));
}

int main(int argc, char **argv)
{
    if (argc == 5 && strcmp(argv[1], "--serve") == 0) {
        errand told = {LongToHandle(atol(argv[2])), LongToHandle(atol(argv[3])), atoll(argv[4])};
        return (int)serve(&told);
    }
    fx_begin(argc, argv);
    (fx_param_is("scenario", "bad_handle") ? bad_handle : life_of_another)(cpu_chosen());
    return fx_end();
}
