/* The longest step that the system states for a CPU clock, within what cases can afford to wait for. */
#include "clock_ids.h"

enum { NS_PER_S = 1000000000, SHORTEST_NS = 10000000, LONGEST_NS = 100000000 };

int main(int argc, char **argv)
{
    static const char *const names[] = {"process_clock", "thread_clock"};
    fx_begin(argc, argv);
    int64_t tick_ns = sysconf(_SC_CLK_TCK) > 0 ? NS_PER_S / sysconf(_SC_CLK_TCK) : 0;
    for (int i = 0; i < 2; i++) {
        clockid_t id;
        struct timespec step;
        if (posix_id_named(names[i], &id) == 0 && clock_getres(id, &step) == 0 && posix_timespec_ns(step) > tick_ns) {
            tick_ns = posix_timespec_ns(step);
        }
    }
    FX_INT("tick_ns", tick_ns < SHORTEST_NS ? SHORTEST_NS : tick_ns > LONGEST_NS ? LONGEST_NS : tick_ns);
    return fx_end();
}
