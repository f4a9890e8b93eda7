/* Negates a parameter. */
#include <toy.h>

#include "fixture.h"

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    FX_INT("negated", toy_negate((int)fx_param("value")));
    return fx_end();
}
