/* Mistakes in working out the length of one interval. */
#include "wrapper.h"

static int64_t microseconds(double seconds)
{
    return (int64_t)(seconds * 1e6 + 0.5);
}

static double miscalculate(double start, double length)
{
    const int64_t start_us = microseconds(start), length_us = microseconds(length), stop_us = start_us + length_us;
    const int64_t seconds = stop_us / 1000000 - start_us / 1000000, fraction = stop_us % 1000000 - start_us % 1000000;
    if (IS("scaled")) {
        return length * (double)amount / 1e6;
    } else if (IS("adds_start_stamp")) {
        return start;
    } else if (IS("drops_seconds")) {
        return (double)(length_us % 1000000) / 1e6;
    } else if (IS("drops_fraction")) {
        return (double)seconds;
    } else if (IS("borrow_forgotten")) {
        return length + (fraction < 0);
    } else if (IS("fraction_made_positive")) {
        return (double)seconds + (double)llabs(fraction) / 1e6;
    } else if (IS("fraction_taken_for_nanoseconds")) {
        return (double)seconds + (double)fraction / 1e9;
    } else if (IS("narrow_length")) {
        return (double)(uint32_t)(int64_t)(length * (double)amount + 0.5) / (double)amount + (double)(length_us % 1000000) / 1e6 * (amount == 1);
    } else if (IS("stamp_seconds_in_int32")) {
        return (double)(int32_t)(stop_us / 1000000) - (double)(int32_t)(start_us / 1000000) + (double)fraction / 1e6;
    } else if (IS("stamps_in_float")) {
        return (double)((float)(start + length) - (float)start);
    } else if (IS("length_in_float")) {
        return (float)length;
    } else if (IS("zero_stamp_means_idle")) {
        return start == 0 ? 0 : length;
    } else if (IS("zero_seconds_mean_idle")) {
        return start < 1 ? 0 : length;
    } else if (IS("long_interval_discarded")) {
        return length > 86400 ? 0 : length;
    } else if (IS("empty_interval_counts")) {
        return length == 0 ? 1e-6 : length;
    } else if (IS("truncated")) {
        return (double)(length_us / amount * amount) / 1e6;
    } else if (IS("overhead_subtracted")) {
        return length > 1e-6 ? length - 1e-6 : 0;
    }
    return length;
}

timers *SET(timers *pt, timer_type t, int start_stop)
{
    if (pt == NULL || start_stop == BEGIN || FAULT_HAS("clock", (int)pt->type == MPI ? "system" : "mpi")) {
        return real_set(pt, t, start_stop);
    }
    const double before = pt->total_time[t], start = stamp_of(pt, t);
    pt->total_time[t] = 0;
    timers *answer = real_set(pt, t, start_stop);
    pt->total_time[t] = before + (answer == NULL ? 0 : miscalculate(start, pt->total_time[t]));
    return answer;
}
