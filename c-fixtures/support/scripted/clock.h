/* A clock that the fixture sets. The program's own gettimeofday, clock_gettime, timespec_get and
 * MPI_Wtime take the place of the usual ones, and tell the real time until the first
 * fx_clock_set: a library's constructor may well wait for the time to change. */
#ifndef TICKPROOF_SCRIPTED_CLOCK_H
#define TICKPROOF_SCRIPTED_CLOCK_H

#include <stdint.h>

typedef enum { FX_SYSTEM_CLOCK, FX_MPI_CLOCK, FX_CLOCK_COUNT } fx_clock;

/* Holds `clock` at this time for the calling thread. Other threads keep the real time. */
void fx_clock_set(fx_clock clock, int64_t time_ns);
/* How often this thread has read a clock that it holds. */
int64_t fx_clock_reads(void);

/* The real time, whatever the script says. The calendar clock can be stepped; the steady one cannot. */
int64_t fx_real_steady_ns(void);
int64_t fx_real_calendar_ns(void);
void fx_real_sleep_ns(int64_t duration_ns);

#endif
