/* Mistakes in what only pio_timer.h has: a changeable clock, and set_time on NULL. */
#include "../common/timers/wrapper.h"

static pio_time *latest;

void set_timer_type(pio_time *pt, clock_type type)
{
    if (IS("change_clears_totals") && type != pt->type) {
        memset(pt->total_time, 0, sizeof pt->total_time);
    }
    if (IS("change_toggles")) {
        type = pt->type == MPI_TIMER ? SYS_TIMER : MPI_TIMER;
    }
    if (!IS("change_to_mpi_ignored") || type != MPI_TIMER) {
        REAL(set_timer_type)(pt, type);
    }
}

clock_type get_timer_type(pio_time *pt)
{
    const clock_type type = REAL(get_timer_type)(pt);
    return IS("type_numbered_as_in_io_timer") ? (clock_type)!type : type;
}

pio_time *set_time(pio_time *pt, timer_type t, int start_stop)
{
    if (pt == NULL && IS("null_means_latest_object")) {
        pt = latest;
    } else if (IS("stop_dereferences_null") && start_stop == STOP) {
        (void)*(volatile double *)&pt->total_time[t];
    } else if (pt != NULL && IS("used_clock_sticks") && pt->total_time[t] > 0) {
        const clock_type asked = pt->type;
        pt->type = pt->mpi_timer[t] != 0 ? MPI_TIMER : SYS_TIMER;
        real_set(pt, t, start_stop);
        pt->type = asked;
        return pt;
    }
    return latest = real_set(pt, t, start_stop);
}
