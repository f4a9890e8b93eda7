/* Measures the scheduler tick on a platform whose file does not state it. */
#include "fixture.h"
#include "fx_witness.h"

enum { SHORTEST_TICK_NS = 10000000 };

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    const int64_t measured_ns = fx_cpu_tick_ns();
    FX_INT("measured_tick_ns", measured_ns);
    FX_INT("tick_ns", measured_ns > SHORTEST_TICK_NS ? measured_ns : SHORTEST_TICK_NS);
    return fx_end();
}
