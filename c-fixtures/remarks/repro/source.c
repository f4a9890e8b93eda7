/* For a reproducer of read.c: the bytes that the library is given. */
#include "given.h"

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    reader_begin();
    const struct source source = source_load(1);
    observe_source(&source, fx_has_param("beyond") ? strlen(fx_param_text("beyond")) : 0);
    return fx_end();
}
