/* Mistakes in which stamp or total a call uses. */
#include "wrapper.h"

static timers shared;
static timers *newest;
static int64_t stops;
static bool running[NUM_TIMERS];

timers *NEW(clock_type t)
{
    return newest = real_new(t);
}

void DESTROY(timers *pt)
{
    newest = pt == newest ? NULL : newest;
    real_destroy(pt);
}

static void after_start(timers *pt, int t, const timers *before)
{
    if (IS("start_clears_total")) {
        pt->total_time[t] = 0;
    } else if (IS("later_start_ignored") && before->total_time[t] > 0) {
        copy_stamp(pt, t, before, t);
    } else if (IS("start_restamps_next_timer") && t + 1 < NUM_TIMERS) {
        copy_stamp(pt, t + 1, pt, t);
    }
    copy_stamp(&shared, IS("one_stamp_for_all_timers") ? 0 : t, pt, t);
}

static void after_stop(timers *pt, int t, const timers *before)
{
    const double length = pt->total_time[t] - before->total_time[t];
    if (IS("stop_overwrites_total")) {
        pt->total_time[t] = length;
    } else if (IS("total_in_float")) {
        pt->total_time[t] = (float)pt->total_time[t];
    } else if ((IS("nth_interval_lost") && ++stops == amount) || (IS("timer_dead") && t == chosen_timer)) {
        pt->total_time[t] = before->total_time[t];
    } else if (IS("raw_write_also_charged_to_raw_read") && t == HDF5_RAW_WRITE_FIXED_DIMS) {
        pt->total_time[HDF5_RAW_READ_FIXED_DIMS] += length;
    } else if (IS("inner_time_taken_from_outer") && t == 1 && running[0]) {
        pt->total_time[0] -= length;
    }
}

timers *SET(timers *pt, timer_type t, int start_stop)
{
    if (pt == NULL) {
        return real_set(pt, t, start_stop);
    }
    timers *target = IS("newest_object_used") && newest != NULL ? newest : pt;
    const timers before = *target;
    if (IS("mpi_read_and_write_swapped") && (t == HDF5_MPI_READ || t == HDF5_MPI_WRITE)) {
        t = t == HDF5_MPI_READ ? HDF5_MPI_WRITE : HDF5_MPI_READ;
    }
    if (start_stop == END && (IS("one_stamp_for_all_timers") || IS("stamps_shared_by_objects"))) {
        copy_stamp(target, t, &shared, IS("one_stamp_for_all_timers") ? 0 : t);
    }
    if (real_set(target, t, start_stop) == NULL) {
        return NULL;
    }
    running[t] = start_stop == BEGIN;
    (start_stop == BEGIN ? after_start : after_stop)(target, t, &before);
    if (IS("stop_returns_null") && start_stop == END) {
        return NULL;
    }
    return IS("set_returns_newest_object") && newest != NULL ? newest : pt;
}

double GET(timers *pt, timer_type t)
{
    const double total = real_get(pt, t);
    if (IS("get_includes_open_interval") && running[t]) {
        timers copy = *pt;
        real_set(&copy, t, END);
        return copy.total_time[t];
    } else if (IS("get_is_zero_while_running") && running[t]) {
        return 0;
    } else if (IS("get_restarts_interval") && running[t]) {
        real_set(pt, t, BEGIN);
    } else if (IS("get_clears_total")) {
        pt->total_time[t] = 0;
    }
    return IS("get_returns_float") ? (float)total : total;
}
