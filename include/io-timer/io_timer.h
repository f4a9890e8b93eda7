/* Stopwatches for I/O benchmarks. Binary compatible with the io_timer in HDF5's libhdf5_tools. */
#ifndef IO_TIMER__
#define IO_TIMER__

#include <sys/time.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The library fills the four FILE_READ and FILE_WRITE totals itself when a fine interval lies
 * within a gross one of the same direction:
 *
 *     gross start    fine start    fine stop    gross stop
 *          |--- OPEN ---|              |--- CLOSE ---|
 */
typedef enum timer_type_ {
    HDF5_FILE_OPENCLOSE = 0,
    HDF5_DATASET_CREATE = 1,
    HDF5_MPI_WRITE = 2,
    HDF5_MPI_READ = 3,
    HDF5_FILE_READ_OPEN = 4,
    HDF5_FILE_READ_CLOSE = 5,
    HDF5_FILE_WRITE_OPEN = 6,
    HDF5_FILE_WRITE_CLOSE = 7,
    HDF5_FINE_WRITE_FIXED_DIMS = 8,
    HDF5_FINE_READ_FIXED_DIMS = 9,
    HDF5_GROSS_WRITE_FIXED_DIMS = 10,
    HDF5_GROSS_READ_FIXED_DIMS = 11,
    HDF5_RAW_WRITE_FIXED_DIMS = 12,
    HDF5_RAW_READ_FIXED_DIMS = 13,
    NUM_TIMERS = 14
} timer_type;

/* pio_timer.h numbers these the other way round. */
typedef enum clock_type_ {
    SYS_CLOCK = 0, /* the system's elapsed time */
    MPI_CLOCK = 1  /* MPI_Wtime; a serial build lacks it */
} clock_type;

enum { TSTART = 0, TSTOP = 1 };

/* One stopwatch for each timer_type. Not for use by several threads at once. */
typedef struct io_time_t {
    clock_type type;
    double total_time[NUM_TIMERS];        /* seconds */
    double mpi_timer[NUM_TIMERS];         /* private to the library */
    struct timeval sys_timer[NUM_TIMERS]; /* private to the library */
} io_time_t;

/* Makes an object on clock `t` with no time recorded. */
io_time_t *io_time_new(clock_type t);
/* Releases the object. Accepts NULL. */
void io_time_destroy(io_time_t *pt);

/* TSTART and TSTOP, in turn, mark the ends of an interval, whose length joins the total of `t`.
 * Returns `pt`. If the object's clock is unknown or absent, changes nothing and returns NULL. */
io_time_t *io_time_set(io_time_t *pt, timer_type t, int start_stop);
/* The total of `t` in seconds, without an interval that is still open. */
double io_time_get(io_time_t *pt, timer_type t);

#ifdef __cplusplus
}
#endif

#endif
