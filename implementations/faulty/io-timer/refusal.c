/* Mistakes in refusing a clock that is unknown, or absent from a serial build. */
#include "../common/timers/wrapper.h"

io_time_t *io_time_set(io_time_t *pt, timer_type t, int start_stop)
{
    const clock_type asked = pt->type;
    const bool due = FAULT_HAS("clock", "mpi") ? asked == MPI_CLOCK : asked != SYS_CLOCK && asked != MPI_CLOCK;
    if (!due) {
        return real_set(pt, t, start_stop);
    }
    if (IS("ignored_silently") || (IS("only_start_refused") && start_stop == TSTOP)) {
        return pt;
    }
    if (IS("only_start_refused")) {
        return NULL;
    }
    pt->type = IS("type_cut_to_a_byte") ? (clock_type)(uint8_t)asked : SYS_CLOCK;
    io_time_t *answer = real_set(pt, t, start_stop);
    pt->type = asked;
    return IS("refused_too_late") ? NULL : answer;
}
