/* The one interposer of clocks. A fixture that includes this can hold the time, move it on, pretend
 * to work or make a clock fail. Until it does, every clock tells the truth: a library's constructor
 * may well wait for the time to change. The witnesses of fx_witness.h and fx_wall_ns follow the script.
 *
 * It reaches the C library's functions and syscall() on Linux, and imports on Windows. trap.h goes further. */
#ifndef TICKPROOF_SCRIPTED_CLOCK_H
#define TICKPROOF_SCRIPTED_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

#include "fixture.h"

FX_SOURCE("clock.c")

/* The system clock is every clock of elapsed time. The MPI clock needs real_mpi.h. */
typedef enum { FX_SYSTEM_CLOCK, FX_MPI_CLOCK, FX_CLOCK_COUNT } fx_clock;
/* The calendar clock can be stepped; the steady one cannot. */
typedef enum { FX_STEADY, FX_CALENDAR, FX_ELAPSED_KINDS } fx_elapsed_kind;

bool fx_clock_is_scriptable(void);
/* Ends the case as a gap on a system whose clocks cannot be scripted. */
void fx_clock_demand(void);

/* Holds `clock` at this time for the calling thread. Other threads keep the real time. */
void fx_clock_set(fx_clock clock, int64_t time_ns);
/* The same, but asks `source` at each reading, so that several threads can share one time that never runs back. */
void fx_clock_follow(fx_clock clock, int64_t (*source)(void));
/* How often this thread has read a clock that it holds. */
int64_t fx_clock_reads(void);

/* Moves the clocks of that kind for every thread that does not hold them. They keep running. */
void fx_clock_shift(fx_elapsed_kind kind, int64_t by_ns);
/* Runs `interruption` once, within the next reading of the steady clock. */
void fx_clock_interrupt(void (*interruption)(void));

/* Charges the calling thread and the process with CPU time that never passed. */
void fx_pretend_to_work(int64_t user_ns, int64_t system_ns);
/* The same without the process, whose clock may be measuring a budget. */
void fx_pretend_on_thread(int64_t user_ns, int64_t system_ns);
/* Runs `watcher` whenever the calling thread has read a CPU clock, before the reader has the answer. NULL ends that. */
void fx_clock_watch_cpu(void (*watcher)(void));
/* While this is on, asking for CPU time fails. */
void fx_clock_fail_cpu(bool fails);
/* How often any thread has asked for CPU time. */
int64_t fx_clock_cpu_reads(void);

/* The real time, whatever the script says. */
int64_t fx_real_steady_ns(void);
int64_t fx_real_calendar_ns(void);
void fx_real_sleep_ns(int64_t duration_ns);

#endif
