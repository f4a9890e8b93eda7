/* Negates each byte of a file, for `--input`. */
#include <toy.h>

#include "fixture.h"

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    size_t size;
    const unsigned char *bytes = fx_input(&size);
    FX_LIST("byte");
    for (size_t at = 0; at < size; at++) {
        FX_RECORD("byte");
        FX_INT("negated", toy_negate(bytes[at]));
        fx_close_record();
    }
    return fx_end();
}
