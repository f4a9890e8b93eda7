/* Choices that the contract leaves open. */
#include "wrapper.h"

timers *SET(timers *pt, timer_type t, int start_stop)
{
    if (pt == NULL || (IS("serial_build") && (int)pt->type == MPI)) {
        return NULL;
    }
    /* The stamps of the clock that is not in use hold the running flags. */
    double *flag = &pt->mpi_timer[t];
    if (IS("calls_out_of_turn_ignored") && (int)pt->type == SYSTEM) {
        if ((*flag == -1) == (start_stop == BEGIN)) {
            return pt;
        }
        *flag = start_stop == BEGIN ? -1 : 0;
    }
    const double before = pt->total_time[t];
    timers *answer = real_set(pt, t, start_stop);
    if (IS("lap_style_second_stop") && start_stop != BEGIN) {
        real_set(pt, t, BEGIN);
    } else if (IS("backward_step_clamped") && pt->total_time[t] < before) {
        pt->total_time[t] = before;
    }
    return answer;
}
