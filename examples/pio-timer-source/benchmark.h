/* What the timer imports from MPI and from the benchmark. In a real tree, mpi.h and pio_perf.h
 * declare these. */
#ifndef BENCHMARK_H
#define BENCHMARK_H

#include <stdio.h>

typedef int MPI_Comm;
double MPI_Wtime(void);
int MPI_Comm_rank(MPI_Comm comm, int *rank);

extern int pio_debug_level;
extern MPI_Comm pio_comm_g;
extern FILE *output;

#endif
