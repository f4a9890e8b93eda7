/* Which clocks the system answers at all. */
#include "clocks.h"

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    FX_LIST("answering");
    for (const cpu_clock *clock = cpu_clocks; clock->name != NULL; clock++) {
        if (cpu_answers(clock)) {
            FX_STRING("answering", clock->name);
        }
    }
    return fx_end();
}
