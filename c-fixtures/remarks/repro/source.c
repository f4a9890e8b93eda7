/* For a reproducer of read.c and its like: the bytes that the library is given, or `copies` of them in a row. */
#include "given.h"

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    reader_begin();
    struct source source = source_load(1);
    static struct bytes copies;
    for (int64_t left = fx_param_or("copies", 0); left > 0; left--) {
        bytes_add(&copies, source.data, source.size);
    }
    if (copies.size > 0) {
        source.data = copies.data;
        source.size = copies.size;
    }
    observe_source(&source, fx_has_param("beyond") ? strlen(fx_param_text("beyond")) : 0);
    return fx_end();
}
