/* Asks the loader which shared library supplies each of the `symbols`. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdlib.h>
#include <string.h>

#if !defined(_WIN32)
#include <dlfcn.h>
#endif

#include "fixture.h"

static const char *file_of(const char *symbol)
{
#if defined(RTLD_NEXT) && !defined(_AIX)
    Dl_info place;
    void *address = dlsym(RTLD_NEXT, symbol);
    return address != NULL && dladdr(address, &place) != 0 ? place.dli_fname : NULL;
#else
    (void)symbol;
    return NULL;
#endif
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    char *symbols = strdup(fx_param_text("symbols"));
    FX_LIST("files");
    for (char *symbol = strtok(symbols, ","); symbol != NULL; symbol = strtok(NULL, ",")) {
        FX_STRING("files", file_of(symbol));
    }
    free(symbols);
    return fx_end();
}
