/* The C runtime's clock() over a sleep. */
#include <win32_cpu_time.h>

#include "common/cpu-time/clocks.h"

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    const int64_t start_ns = fx_wall_ns();
    const clock_t before = clock();
    cpu_sleep_ticks(10);
    FX_INT("counted", (int64_t)clock() - before);
    FX_INT("elapsed_ns", fx_wall_ns() - start_ns);
    FX_INT("clocks_per_sec", CLOCKS_PER_SEC);
    return fx_end();
}
