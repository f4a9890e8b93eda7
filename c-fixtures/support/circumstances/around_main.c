/* Linked into a fixture that knows nothing of circumstances, this runs the rest of its main within them. */
#include <stdlib.h>

#include "circumstances.h"
#include "fx_internal.h"

int main(int argc, char **argv);

static struct {
    int argc, status;
    char **argv;
} second_main;

static void call_main_again(void)
{
    second_main.status = main(second_main.argc, second_main.argv);
}

static void wrap_main(int argc, char **argv)
{
    if (fx_has_param("circumstance")) {
        second_main.argc = argc;
        second_main.argv = argv;
        fx_under_circumstances(call_main_again);
        exit(second_main.status);
    }
}

__attribute__((constructor)) static void await_begin(void)
{
    fx_on_begin = wrap_main;
}
