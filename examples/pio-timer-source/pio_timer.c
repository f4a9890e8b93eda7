/* A pio_timer as it is found in a benchmark's tree: one C file that leans on MPI and on the
 * globals of the program around it. */
#include <pio_timer.h>
#include <stdlib.h>

#include "benchmark.h"

enum { TRACE_LEVEL = 4 };

pio_time *pio_time_new(clock_type t)
{
    pio_time *pt = calloc(1, sizeof *pt);
    if (pt != NULL) {
        pt->type = t;
    }
    return pt;
}

void pio_time_destroy(pio_time *pt)
{
    free(pt);
}

void set_timer_type(pio_time *pt, clock_type type)
{
    pt->type = type;
}

clock_type get_timer_type(pio_time *pt)
{
    return pt->type;
}

/* Each of these returns the seconds since the stamp, and renews it. */
static double mpi_lap(double *stamp)
{
    const double before = *stamp;
    *stamp = MPI_Wtime();
    return *stamp - before;
}

static double system_lap(struct timeval *stamp)
{
    const struct timeval before = *stamp;
    gettimeofday(stamp, NULL);
    return (double)(stamp->tv_sec - before.tv_sec) + (double)(stamp->tv_usec - before.tv_usec) / 1e6;
}

pio_time *set_time(pio_time *pt, timer_type t, int start_stop)
{
    if (pt == NULL) {
        return NULL;
    }
    const double lap = pt->type == MPI_TIMER ? mpi_lap(&pt->mpi_timer[t]) : system_lap(&pt->sys_timer[t]);
    if (start_stop == STOP) {
        pt->total_time[t] += lap;
    }
    if (pio_debug_level >= TRACE_LEVEL) {
        int rank;
        MPI_Comm_rank(pio_comm_g, &rank);
        fprintf(output, "rank %d: timer %d is at %.2f s\n", rank, (int)t, pt->total_time[t]);
    }
    return pt;
}

double get_time(pio_time *pt, timer_type t)
{
    return pt->total_time[t];
}
