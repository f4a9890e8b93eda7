#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "real_mpi.h"

#include <stdlib.h>

#include "fixture.h"

#if defined(_WIN32)
#include <windows.h>

static void (*find(const char *name))(void)
{
    const HMODULE mpi = GetModuleHandleA("msmpi.dll");
    return mpi == NULL ? NULL : (void (*)(void))GetProcAddress(mpi, name);
}
#else
#include <dlfcn.h>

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
