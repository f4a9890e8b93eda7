/* A timer with the layout and the numbers of 2001's pio_timer, which no package ships: six timers, and a start is 2. */
#include <stdlib.h>
#include <sys/time.h>

enum { TIMERS = 6, MPI_TYPE = 0, START_CALL = 2 };

typedef struct {
    unsigned type : 1;
    double totals[TIMERS], mpi_stamps[TIMERS];
    struct timeval system_stamps[TIMERS];
} early_timer;

double MPI_Wtime(void);

early_timer *pio_time_new(unsigned type)
{
    early_timer *made = calloc(1, sizeof *made);
    made->type = type & 1;
    return made;
}

void pio_time_destroy(early_timer *timer)
{
    free(timer);
}

void set_timer_type(early_timer *timer, int type)
{
    timer->type = type & 1;
}

int get_timer_type(early_timer *timer)
{
    return timer->type;
}

early_timer *set_time(early_timer *timer, int id, int call)
{
    struct timeval now, *stamp = &timer->system_stamps[id];
    gettimeofday(&now, NULL);
    if (call != START_CALL) {
        timer->totals[id] += timer->type == MPI_TYPE
                                 ? MPI_Wtime() - timer->mpi_stamps[id]
                                 : (double)(now.tv_sec - stamp->tv_sec) + (double)(now.tv_usec - stamp->tv_usec) / 1e6;
    } else if (timer->type == MPI_TYPE) {
        timer->mpi_stamps[id] = MPI_Wtime();
    } else {
        *stamp = now;
    }
    return timer;
}

double get_time(early_timer *timer, int id)
{
    return timer->totals[id];
}
