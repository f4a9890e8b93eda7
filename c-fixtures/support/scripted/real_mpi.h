/* Gives the program an MPI_Wtime that follows the script. Behind it stands the MPI library that the
 * implementation brought, if it brought one. That is found at run time, so fixtures build without MPI. */
#ifndef TICKPROOF_SCRIPTED_REAL_MPI_H
#define TICKPROOF_SCRIPTED_REAL_MPI_H

#include <stdbool.h>

#include "fixture.h"

FX_SOURCE("real_mpi.c")

/* Initialises MPI as a single process, and finalises it at exit. Does nothing without MPI. */
void fx_mpi_start(void);
bool fx_mpi_is_running(void);
/* The library's own MPI_Wtime. MPI must be running. */
double fx_mpi_wtime(void);

#endif
