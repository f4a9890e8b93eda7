/* Mistakes in making and releasing objects. */
#include "wrapper.h"

static timers *spare, *newest;
static timers *pool[256];
static size_t made;
static void *volatile lost;

timers *NEW(clock_type t)
{
    if (IS("pool_wraps_at_256")) {
        timers **slot = &pool[made++ % 256];
        *slot = *slot == NULL ? real_new(t) : *slot;
        **slot = (timers){.type = t};
        return *slot;
    }
    if (IS("object_too_small")) {
        timers *pt = calloc(1, sizeof *pt - (size_t)amount);
        pt->type = t;
        return pt;
    }
    timers *pt = newest = real_new(IS("clock_ignored") ? (clock_type)amount : t);
    if (IS("recycled_total_kept") && spare != NULL) {
        pt->total_time[NUM_TIMERS - 1] = spare->total_time[NUM_TIMERS - 1];
    } else if (IS("last_total_uninitialised")) {
        memset(&pt->total_time[NUM_TIMERS - 1], 0x11, sizeof(double));
    } else if (IS("new_leaks")) {
        lost = malloc(8);
    }
    return pt;
}

void DESTROY(timers *pt)
{
    if (IS("destroy_dereferences_null")) {
        *(volatile clock_type *)&pt->type = (clock_type)SYSTEM;
    }
    if (IS("recycled_total_kept") && pt != NULL) {
        real_destroy(spare);
        spare = pt;
    } else if (!IS("destroy_frees_nothing") && !IS("pool_wraps_at_256")) {
        real_destroy(pt);
    }
    if (IS("destroy_writes_after_free") && pt != NULL) {
        *(volatile double *)&pt->total_time[NUM_TIMERS - 1] = 0;
    }
}

/* Keeps each total in the slot of its mirror image, which only a look at the struct reveals. */
static timer_type slot_of(timer_type t)
{
    return IS("totals_stored_out_of_order") && t <= HDF5_MPI_READ ? (timer_type)(HDF5_MPI_READ - t) : t;
}

timers *SET(timers *pt, timer_type t, int start_stop)
{
    if ((IS("start_leaks") && start_stop == BEGIN) || (IS("mpi_clock_leaks") && pt != NULL && (int)pt->type == MPI)) {
        lost = malloc(16);
    } else if (IS("destroyed_object_still_read") && newest != NULL) {
        (void)*(volatile clock_type *)&newest->type;
    }
    return real_set(pt, slot_of(t), start_stop);
}

double GET(timers *pt, timer_type t)
{
    return real_get(pt, slot_of(t));
}
