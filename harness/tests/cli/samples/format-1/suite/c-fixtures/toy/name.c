/* Asks the library for its name. */
#include <toy.h>

#include "fixture.h"

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    FX_STRING("name", toy_name());
    return fx_end();
}
