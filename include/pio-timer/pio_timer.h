/* Stopwatches for parallel I/O benchmarks. Binary compatible with the ten-timer pio_timer of
 * HDF5's h5perf. */
#ifndef PIO_TIMER__
#define PIO_TIMER__

#include <sys/time.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum timer_type_ {
    HDF5_FILE_OPENCLOSE = 0,
    HDF5_DATASET_CREATE = 1,
    HDF5_MPI_WRITE = 2,
    HDF5_MPI_READ = 3,
    HDF5_FINE_WRITE_FIXED_DIMS = 4,
    HDF5_FINE_READ_FIXED_DIMS = 5,
    HDF5_GROSS_WRITE_FIXED_DIMS = 6,
    HDF5_GROSS_READ_FIXED_DIMS = 7,
    HDF5_RAW_WRITE_FIXED_DIMS = 8,
    HDF5_RAW_READ_FIXED_DIMS = 9,
    NUM_TIMERS = 10
} timer_type;

/* io_timer.h numbers these the other way round. */
typedef enum clock_type_ {
    MPI_TIMER = 0, /* MPI_Wtime */
    SYS_TIMER = 1  /* the system's elapsed time */
} clock_type;

enum { START = 0, STOP = 1 };

/* NUM_TIMERS independent stopwatches on one clock. Not for use by several threads at once. */
typedef struct pio_time_ {
    clock_type type;
    double total_time[NUM_TIMERS];        /* seconds */
    double mpi_timer[NUM_TIMERS];         /* private to the library */
    struct timeval sys_timer[NUM_TIMERS]; /* private to the library */
} pio_time;

/* Makes an object whose totals are all zero. */
pio_time *pio_time_new(clock_type t);
/* Releases the object. Accepts NULL. */
void pio_time_destroy(pio_time *pt);

/* Selects the clock for later intervals, and keeps the totals. No timer may be running. */
void set_timer_type(pio_time *pt, clock_type type);
clock_type get_timer_type(pio_time *pt);

/* START opens an interval on timer `t`; STOP closes it and adds its length to the total. The two
 * must alternate. Returns `pt`, which may be NULL: then nothing happens. */
pio_time *set_time(pio_time *pt, timer_type t, int start_stop);
/* The seconds in the closed intervals of timer `t`. */
double get_time(pio_time *pt, timer_type t);

#ifdef __cplusplus
}
#endif

#endif
