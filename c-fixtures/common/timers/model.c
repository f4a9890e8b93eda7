#include "model.h"

#include <float.h>

FX_HOT static void add_interval(timer_model *timer, const moment *from, const moment *to, const tolerance *allowed)
{
    const int64_t inner[2] = {to->before_ns[0] - from->after_ns[0], to->before_ns[1] - from->after_ns[1]};
    const int64_t outer[2] = {to->after_ns[0] - from->before_ns[0], to->after_ns[1] - from->before_ns[1]};
    const double least = (double)(inner[0] < inner[1] ? inner[0] : inner[1]) / 1e9;
    const double most = (double)(outer[0] > outer[1] ? outer[0] : outer[1]) / 1e9;
    /* From 2^31 s on, a stamp held in a double is coarser than the usual allowance. */
    const double coarse_stamps = (double)(to->after_ns[0] / 1000000000 >> 31) * 0.75e-6;
    const double rounding = 4 * DBL_EPSILON * (timer->most_s + most);
    const double error = allowed->interval_s + allowed->rate * most + coarse_stamps + rounding;
    timer->least_s += least - error;
    timer->most_s += most + error;
}

#if defined(FX_API_IO_TIMER)

static const struct direction {
    int open, close, fine, gross;
} directions[2] = {
    {HDF5_FILE_READ_OPEN, HDF5_FILE_READ_CLOSE, HDF5_FINE_READ_FIXED_DIMS, HDF5_GROSS_READ_FIXED_DIMS},
    {HDF5_FILE_WRITE_OPEN, HDF5_FILE_WRITE_CLOSE, HDF5_FINE_WRITE_FIXED_DIMS, HDF5_GROSS_WRITE_FIXED_DIMS},
};

/* Open and close times are specified only for exactly one fine interval within each gross one. */
static void derive(object_model *model, int timer, const tolerance *allowed)
{
    for (int i = 0; i < 2; i++) {
        const struct direction *ids = &directions[i];
        timer_model *open = &model->timers[ids->open], *close = &model->timers[ids->close];
        const timer_model *fine = &model->timers[ids->fine], *gross = &model->timers[ids->gross];
        bool nested = true;
        if (timer == ids->fine && fine->running) {
            nested = gross->running && ++model->fine_starts[i] == 1;
        } else if (timer == ids->gross && gross->running) {
            model->fine_starts[i] = 0;
        } else if (timer == ids->gross) {
            nested = !fine->running && model->fine_starts[i] == 1;
            add_interval(open, &gross->started, &fine->started, allowed);
            add_interval(close, &fine->stopped, &gross->stopped, allowed);
        } else {
            continue;
        }
        open->derived = close->derived = true;
        open->unspecified |= !nested;
        close->unspecified |= !nested || !allowed->judges_close;
    }
}

/* When a derived total moves within the gross interval is up to the library. */
FX_HOT static bool is_pending(const object_model *model, int timer)
{
    for (int i = 0; i < 2; i++) {
        if (timer == directions[i].open || timer == directions[i].close) {
            return model->timers[directions[i].gross].running;
        }
    }
    return false;
}

#else

#define derive(model, timer, allowed) ((void)(allowed))
#define is_pending(model, timer) false

#endif

void model_start(object_model *model, int timer, const moment *now, const tolerance *allowed)
{
    model->timers[timer].running = model->timers[timer].used_directly = true;
    model->timers[timer].started = *now;
    derive(model, timer, allowed);
}

void model_stop(object_model *model, int timer, const moment *now, const tolerance *allowed)
{
    timer_model *stopped = &model->timers[timer];
    stopped->running = false;
    stopped->stopped = *now;
    add_interval(stopped, &stopped->started, now, allowed);
    derive(model, timer, allowed);
}

bool model_is_idle(const object_model *model)
{
    for (int timer = 0; timer < NUM_TIMERS; timer++) {
        if (model->timers[timer].running) {
            return false;
        }
    }
    return true;
}

FX_HOT bool model_accepts(object_model *model, int timer, double seconds)
{
    timer_model *total = &model->timers[timer];
    if (total->unspecified || (total->derived && total->used_directly) || is_pending(model, timer)) {
        return true;
    }
    if (!(total->least_s <= seconds && seconds <= total->most_s)) {
        return false;
    }
    total->least_s = total->most_s = seconds;
    return true;
}
