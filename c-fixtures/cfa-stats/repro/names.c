/* For a reproducer of every_counter.c: the counters that the record declares. */
#include "cfa-stats/counters.h"

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    FX_LIST("names");
    for (int index = 0, count = fx_find_counters(); index < count; index++) {
        FX_STRING("names", fx_counter_name(index));
    }
    return fx_end();
}
