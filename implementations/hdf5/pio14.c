/* The 14-timer pio_timer of HDF5 1.8, which no package ships as a library, on top of its successor
 * in libhdf5_tools. The two differ in their names, and number their clocks the other way round. */
#include <io_timer.h>
#include <stddef.h>

static clock_type renumbered(clock_type type)
{
    return type == SYS_CLOCK ? MPI_CLOCK : SYS_CLOCK;
}

io_time_t *pio_time_new(clock_type t)
{
    return io_time_new(renumbered(t));
}

void pio_time_destroy(io_time_t *pt)
{
    io_time_destroy(pt);
}

void set_timer_type(io_time_t *pt, clock_type type)
{
    pt->type = renumbered(type);
}

clock_type get_timer_type(io_time_t *pt)
{
    return renumbered(pt->type);
}

io_time_t *set_time(io_time_t *pt, timer_type t, int start_stop)
{
    return pt == NULL ? NULL : io_time_set(pt, t, start_stop);
}

double get_time(io_time_t *pt, timer_type t)
{
    return io_time_get(pt, t);
}
