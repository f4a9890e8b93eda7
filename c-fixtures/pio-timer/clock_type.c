/* Reads the clock type back as it is changed, on an object that holds totals and on its neighbour. */
#include <pio_timer.h>

#include "fixture.h"

int main(int argc, char **argv)
{
    static const clock_type changes[] = {MPI_TIMER, MPI_TIMER, SYS_TIMER, SYS_TIMER, MPI_TIMER};
    double totals[NUM_TIMERS];
    int changed_totals = 0;
    fx_begin(argc, argv);
    pio_time *changed = pio_time_new(SYS_TIMER), *made_for_mpi = pio_time_new(MPI_TIMER);
    pio_time *neighbour = pio_time_new(SYS_TIMER);
    FX_INT("made_for_system", get_timer_type(changed));
    FX_INT("made_for_mpi", get_timer_type(made_for_mpi));

    for (timer_type timer = 0; timer < NUM_TIMERS; timer++) {
        set_time(changed, timer, START);
        fx_sleep_ms(2);
        totals[timer] = get_time(set_time(changed, timer, STOP), timer);
    }
    FX_LIST("after_changes");
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        set_timer_type(changed, changes[i]);
        FX_INT("after_changes", get_timer_type(changed));
        for (timer_type timer = 0; timer < NUM_TIMERS; timer++) {
            changed_totals += get_time(changed, timer) != totals[timer];
        }
    }
    FX_INT("changed_totals", changed_totals);
    FX_INT("neighbour", get_timer_type(neighbour));
    pio_time_destroy(changed);
    pio_time_destroy(made_for_mpi);
    pio_time_destroy(neighbour);
    return fx_end();
}
