/* One set of names for pio_timer.h and io_timer.h. */
#ifndef TICKPROOF_TIMER_API_H
#define TICKPROOF_TIMER_API_H

#if defined(FX_API_IO_TIMER)
#include <io_timer.h>
typedef io_time_t timer_set;
#define timers_new(clock) io_time_new((clock_type)(clock))
#define timers_destroy(set) io_time_destroy(set)
#define timers_set(set, id, operation) io_time_set(set, (timer_type)(id), operation)
#define timers_get(set, id) io_time_get(set, (timer_type)(id))
enum { SYSTEM_TYPE = SYS_CLOCK, MPI_TYPE = MPI_CLOCK, START_CALL = TSTART, STOP_CALL = TSTOP, IS_IO_TIMER = 1 };
#else
#include <pio_timer.h>
typedef pio_time timer_set;
#define timers_new(clock) pio_time_new((clock_type)(clock))
#define timers_destroy(set) pio_time_destroy(set)
#define timers_set(set, id, operation) set_time(set, (timer_type)(id), operation)
#define timers_get(set, id) get_time(set, (timer_type)(id))
enum { SYSTEM_TYPE = SYS_TIMER, MPI_TYPE = MPI_TIMER, START_CALL = START, STOP_CALL = STOP, IS_IO_TIMER = 0 };
#endif

#include "scripted/clock.h"
#include "scripted/real_mpi.h"

#define type_of(clock) ((clock) == FX_MPI_CLOCK ? MPI_TYPE : SYSTEM_TYPE)
#define other_than(clock) ((clock) == FX_MPI_CLOCK ? FX_SYSTEM_CLOCK : FX_MPI_CLOCK)

#endif
