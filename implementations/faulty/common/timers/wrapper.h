/* Lets one wrapper serve whichever timer API it is compiled for. */
#ifndef TICKPROOF_TIMER_WRAPPER_H
#define TICKPROOF_TIMER_WRAPPER_H

#include "../../fault.h"

#if __has_include(<io_timer.h>)
#include <io_timer.h>
#define DERIVES_TOTALS 1
#define NEW io_time_new
#define DESTROY io_time_destroy
#define SET io_time_set
#define GET io_time_get
typedef io_time_t timers;
enum { SYSTEM = SYS_CLOCK, MPI = MPI_CLOCK, BEGIN = TSTART, END = TSTOP };
#else
#include <pio_timer.h>
#define DERIVES_TOTALS 0
#define NEW pio_time_new
#define DESTROY pio_time_destroy
#define SET set_time
#define GET get_time
typedef pio_time timers;
enum { SYSTEM = SYS_TIMER, MPI = MPI_TIMER, BEGIN = START, END = STOP };
#endif

/* Looked up once, because some cases make millions of calls. */
static __typeof__(&NEW) real_new;
static __typeof__(&DESTROY) real_destroy;
static __typeof__(&SET) real_set;
static __typeof__(&GET) real_get;
static const char *kind;
static int64_t amount, chosen_timer;

#define IS(name) (strcmp(kind, name) == 0)
#define REAL_EXPANDED(function) REAL(function)

__attribute__((constructor)) static void look_up(void)
{
    real_new = REAL_EXPANDED(NEW);
    real_destroy = REAL_EXPANDED(DESTROY);
    real_set = REAL_EXPANDED(SET);
    real_get = REAL_EXPANDED(GET);
    kind = FAULT_TEXT("kind");
    amount = FAULT_NUMBER("amount");
    chosen_timer = FAULT_NUMBER("timer");
}

static inline double stamp_of(const timers *pt, int t)
{
    return (int)pt->type == MPI ? pt->mpi_timer[t] : (double)pt->sys_timer[t].tv_sec + (double)pt->sys_timer[t].tv_usec / 1e6;
}

static inline void copy_stamp(timers *to, int to_timer, const timers *from, int from_timer)
{
    to->mpi_timer[to_timer] = from->mpi_timer[from_timer];
    to->sys_timer[to_timer] = from->sys_timer[from_timer];
}

#endif
