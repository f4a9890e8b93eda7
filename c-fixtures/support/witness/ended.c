#include "ended.h"

#if defined(_WIN32)

#include <windows.h>

#include "fx_witness.h"

static DWORD WINAPI work_briefly(void *unused)
{
    (void)unused;
    fx_burn_user(fx_thread_cpu, 1);
    return 0;
}

void fx_demand_times_of_ended_threads(void)
{
    const HANDLE thread = CreateThread(NULL, 0, work_briefly, NULL, 0, NULL);
    if (thread == NULL) {
        fx_inconclusive("the system refused another thread");
    }
    WaitForSingleObject(thread, INFINITE);
    /* Its remains may outlast the signal on its handle, for long on a busy machine. */
    for (int waits = 0; waits < 200; waits++) {
        FILETIME created, ended, kernel, user;
        if (GetThreadTimes(thread, &created, &ended, &kernel, &user) && user.dwLowDateTime == 0) {
            fx_gap("the system gives zero for the CPU time of a thread that has ended",
                   "run this on Windows itself; `tickproof run --api win32-cpu-time` shows the system's defect");
        }
        fx_sleep_ms(10);
    }
    CloseHandle(thread);
}

#else

/* Elsewhere an ended thread's clock is gone, and reading it fails. */
void fx_demand_times_of_ended_threads(void)
{
}

#endif
