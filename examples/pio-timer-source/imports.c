/* Stands in for the benchmark, so that the timer links by itself. MPI_Wtime is left out on purpose:
 * the fixtures supply one that they can script. */
#include "benchmark.h"

int pio_debug_level = 0; /* Below 4 the timer uses none of the others. */
MPI_Comm pio_comm_g;
FILE *output;

int MPI_Comm_rank(MPI_Comm comm, int *rank)
{
    (void)comm;
    *rank = 0;
    return 0;
}
