/* For a reproducer of read_file.c: a user's file as it is. */
#include "given.h"

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    struct source source = {0};
    source.data = fx_input(&source.size);
    source.format = format_of(source.data, source.size);
    observe_source(&source, 0);
    return fx_end();
}
