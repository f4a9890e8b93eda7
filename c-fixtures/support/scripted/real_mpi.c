#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "real_mpi.h"

#include <stdlib.h>

#include "script.h"

#if defined(_WIN32)
#include <windows.h>

#define STAND_IN __declspec(dllexport)

static void (*find(const char *name))(void)
{
    const HMODULE mpi = GetModuleHandleA("msmpi.dll");
    return mpi == NULL ? NULL : (void (*)(void))GetProcAddress(mpi, name);
}
#else
#include <dlfcn.h>

/* Weak, so that an implementation given as source may bring a definition of its own. */
#define STAND_IN __attribute__((weak, visibility("default")))

/* Looks past the program, which has the scripted MPI_Wtime. */
static void (*find(const char *name))(void)
{
    return __extension__(void (*)(void)) dlsym(RTLD_NEXT, name);
}
#endif

static double (*wtime)(void);
static int (*finalize)(void);

static void finish(void)
{
    finalize();
}

void fx_mpi_start(void)
{
    int (*const init)(int *, char ***) = (int (*)(int *, char ***))find("MPI_Init");
    finalize = (int (*)(void))find("MPI_Finalize");
    if (init == NULL || finalize == NULL) {
        return;
    }
    if (init(NULL, NULL) != 0) {
        fx_inconclusive("MPI_Init failed");
    }
    atexit(finish);
    wtime = (double (*)(void))find("MPI_Wtime");
}

bool fx_mpi_is_running(void)
{
    return wtime != NULL;
}

double fx_mpi_wtime(void)
{
    return wtime();
}

STAND_IN double MPI_Wtime(void)
{
    int64_t time_ns;
    if (fx_script_holds(FX_MPI_CLOCK, &time_ns)) {
        return (double)(time_ns / FX_NS_PER_S) + (double)(time_ns % FX_NS_PER_S) / 1e9;
    }
    return fx_mpi_is_running() ? fx_mpi_wtime() : (double)fx_real_steady_ns() / 1e9;
}
