/* Starts and stops on the system clock, done afresh from another source of time in whole
 * nanoseconds. Most sources conform, and some do not. */
#include "wrapper.h"

#include "../../routes.h"

static int64_t now_ns(void)
{
    struct timespec now = {0, 0};
    if (FAULT_HAS("source", "thread_cpu")) {
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    } else if (FAULT_HAS("source", "timespec_get")) {
        timespec_get(&now, TIME_UTC);
    } else if (!FAULT_HAS("source", "none")) {
        clock_by_route(FAULT_HAS("source", "raw") ? CLOCK_MONOTONIC_RAW : CLOCK_MONOTONIC, &now);
    }
    if (IS("local_time")) {
        now.tv_sec += localtime_r(&now.tv_sec, &(struct tm){0})->tm_gmtoff;
    }
    const int64_t ns = (IS("drops_seconds") ? 0 : now.tv_sec) * INT64_C(1000000000) + now.tv_nsec;
    return IS("coarse")             ? ns / amount * amount
           : IS("half_speed")       ? ns / 2
           : IS("one_percent_slow") ? ns - ns / 100
                                    : ns;
}

static void charge(timers *pt, int total, int since, int64_t ns)
{
    int64_t stamp_ns;
    memcpy(&stamp_ns, &pt->mpi_timer[since], sizeof stamp_ns);
    const int64_t lap_ns = IS("wraps_at_32_bits")    ? (uint32_t)(ns - stamp_ns)
                           : IS("wraps_after_a_day") ? (ns - stamp_ns) % INT64_C(86400000000000)
                                                     : ns - stamp_ns;
    pt->total_time[total] += (double)lap_ns / 1e9;
}

timers *SET(timers *pt, timer_type t, int start_stop)
{
    if (pt == NULL || (int)pt->type != SYSTEM) {
        return real_set(pt, t, start_stop);
    }
    const int64_t ns = now_ns();
    if (start_stop != BEGIN) {
        charge(pt, t, t, ns);
    }
    memcpy(&pt->mpi_timer[t], &ns, sizeof ns);
#if DERIVES_TOTALS
    if (start_stop == BEGIN && (t == HDF5_FINE_READ_FIXED_DIMS || t == HDF5_FINE_WRITE_FIXED_DIMS)) {
        charge(pt, t == HDF5_FINE_READ_FIXED_DIMS ? HDF5_FILE_READ_OPEN : HDF5_FILE_WRITE_OPEN, t + 2, ns);
    } else if (start_stop != BEGIN && (t == HDF5_GROSS_READ_FIXED_DIMS || t == HDF5_GROSS_WRITE_FIXED_DIMS)) {
        charge(pt, t == HDF5_GROSS_READ_FIXED_DIMS ? HDF5_FILE_READ_CLOSE : HDF5_FILE_WRITE_CLOSE, t - 2, ns);
    }
#endif
    return pt;
}
