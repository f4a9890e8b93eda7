#include <stdlib.h>
#include <string.h>

#include "clocks.h"
#include "work.h"

static double ns_per_cycle = 1;

bool cpu_answers(const cpu_clock *clock)
{
    cpu_reading reading = {0};
    return clock->read(&reading) == 0;
}

static void scale_cycles(const cpu_clock *clock)
{
    const int64_t before = cpu_total_ns(clock);
    const int64_t worked_ns = cpu_work(IN_USER_MODE, cpu_ticks_ns(6));
    const int64_t cycles = cpu_total_ns(clock) - before;
    ns_per_cycle = cycles > 0 ? (double)worked_ns / (double)cycles : 1;
}

const cpu_clock *cpu_chosen(void)
{
    const cpu_clock *clock = cpu_clocks;
    while (clock->name != NULL && !fx_param_is("clock", clock->name)) {
        clock++;
    }
    if (clock->name == NULL) {
        fx_broken("there is no such clock", fx_param_text("clock"));
    }
    cpu_reading reading = {0};
    const int error = clock->read(&reading);
    FX_BOOL("refused", error != 0);
    if (error != 0) {
        FX_BOOL("gave_an_error_number", error > 0);
        FX_BOOL("wrote_on_failure", reading.wrote_on_failure);
        exit(fx_end());
    }
    if (clock->counts_cycles) {
        scale_cycles(clock);
    }
    return clock;
}

const cpu_clock *cpu_peer(cpu_scope scope, const cpu_clock *except)
{
    for (const cpu_clock *clock = cpu_clocks; clock->name != NULL; clock++) {
        if (clock != except && clock->scope == scope && !clock->counts_cycles && cpu_answers(clock)) {
            return clock;
        }
    }
    return NULL;
}

cpu_reading cpu_read(const cpu_clock *clock)
{
    cpu_reading reading = {0};
    const int error = clock->read(&reading);
    if (error != 0) {
        FX_STRING("stopped_answering", clock->name);
        FX_INT("later_error", error);
        exit(fx_end());
    }
    if (clock->counts_cycles) {
        reading.total_ns = (int64_t)((double)reading.total_ns * ns_per_cycle);
    }
    return reading;
}

int64_t cpu_total_ns(const cpu_clock *clock)
{
    return cpu_read(clock).total_ns;
}

int64_t cpu_ticks_ns(int count)
{
    return count * fx_param("tick_ns");
}

void cpu_sleep_ticks(int count)
{
    fx_sleep_ms((cpu_ticks_ns(count) + 999999) / 1000000);
}
