/* Follows every clock through one stretch of work that is long enough for its seconds to carry. */
#include "clocks.h"
#include "work.h"

enum { MOST_CLOCKS = 16, STRETCH_NS = 1100000000, READ_EVERY_NS = 20000000 };

typedef struct {
    const cpu_clock *clock;
    int64_t last_ns;
    bool dropped, was_malformed;
} trace;

int main(int argc, char **argv)
{
    trace traces[MOST_CLOCKS], *end = traces;
    fx_begin(argc, argv);
    for (const cpu_clock *clock = cpu_clocks; clock->name != NULL; clock++) {
        if (clock->scope != OF_CHILDREN && cpu_answers(clock)) {
            *end++ = (trace){.clock = clock, .last_ns = cpu_total_ns(clock)};
        }
    }
    if (end == traces) {
        fx_skip("this system refuses every CPU clock");
    }
    cpu_effort effort = {.mode = IN_USER_MODE};
    for (int64_t goal_ns = 0; goal_ns <= STRETCH_NS; goal_ns += READ_EVERY_NS) {
        while (cpu_spell(&effort) < goal_ns) {
        }
        for (trace *seen = traces; seen < end; seen++) {
            const cpu_reading now = cpu_read(seen->clock);
            seen->dropped |= now.total_ns < seen->last_ns;
            seen->was_malformed |= now.is_malformed;
            seen->last_ns = now.total_ns;
        }
    }
    FX_LIST("dropped");
    FX_LIST("malformed");
    for (const trace *seen = traces; seen < end; seen++) {
        if (seen->dropped) {
            FX_STRING("dropped", seen->clock->name);
        }
        if (seen->was_malformed) {
            FX_STRING("malformed", seen->clock->name);
        }
    }
    return fx_end();
}
