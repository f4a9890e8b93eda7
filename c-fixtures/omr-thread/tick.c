/* Measures the scheduler tick on a platform whose file does not state it. */
#include "fixture.h"
#include "fx_witness.h"

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    FX_INT("measured_tick_ns", fx_cpu_tick_ns());
    return fx_end();
}
