/* Adds two parameters. */
#include <toy.h>

#include "fixture.h"

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    FX_INT("sum", toy_add((int)fx_param("left"), (int)fx_param("right")));
    return fx_end();
}
