/* Mistakes in the open and close totals. */
#include "../common/timers/wrapper.h"

io_time_t *io_time_set(io_time_t *pt, timer_type t, int start_stop)
{
    const io_time_t before = *pt;
    io_time_t *answer = real_set(pt, t, start_stop);
    if (IS("stop_keeps_stamp") && start_stop == TSTOP && (int)pt->type == amount) {
        copy_stamp(pt, t, &before, t);
    }
    if (IS("raw_stop_stamps_fine") && start_stop == TSTOP && t >= HDF5_RAW_WRITE_FIXED_DIMS) {
        copy_stamp(pt, t - HDF5_RAW_WRITE_FIXED_DIMS + HDF5_FINE_WRITE_FIXED_DIMS, pt, t);
    }
    double *total = &pt->total_time[chosen_timer];
    const double earlier = before.total_time[chosen_timer], added = *total - earlier;
    if (t == chosen_timer || added == 0) {
        return answer;
    }
    if (IS("never_derived")) {
        *total = earlier;
    } else if (IS("overwritten")) {
        *total = added;
    } else if (IS("in_float")) {
        *total = earlier + (float)added;
    } else if (IS("wrong_direction")) {
        *total = earlier;
        pt->total_time[chosen_timer ^ 2] += added;
    } else if (IS("includes_transfer")) {
        *total += pt->total_time[t - 2];
    }
    return answer;
}
