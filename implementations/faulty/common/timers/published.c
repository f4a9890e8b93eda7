/* Keeps the real object behind the one that the caller sees. */
#include "wrapper.h"

typedef struct {
    timers shown; /* First, so that the caller's pointer finds the rest. */
    timers *real;
} facade;

timers *NEW(clock_type type)
{
    facade *self = malloc(sizeof *self);
    self->real = real_new(type);
    self->shown = *self->real;
    return &self->shown;
}

void DESTROY(timers *pt)
{
    if (pt != NULL) {
        real_destroy(((facade *)pt)->real);
        free(pt);
    }
}

timers *SET(timers *pt, timer_type t, int start_stop)
{
    if (pt == NULL) {
        return real_set(pt, t, start_stop);
    }
    timers *real = ((facade *)pt)->real;
    real->type = pt->type;
    return real_set(real, t, start_stop) == NULL ? NULL : pt;
}

double GET(timers *pt, timer_type t)
{
    return pt->total_time[t] = real_get(((facade *)pt)->real, t);
}
