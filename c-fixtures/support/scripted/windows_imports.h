/* Windows has no global name space, so a function is replaced in each module's table of imports. */
#ifndef TICKPROOF_SCRIPTED_WINDOWS_IMPORTS_H
#define TICKPROOF_SCRIPTED_WINDOWS_IMPORTS_H

#include "fixture.h"

FX_SOURCE("windows_imports.c")

typedef void (*fx_function)(void);

typedef struct {
    const char *name;
    fx_function function;
} fx_replacement;

/* Applies to the program and to the DLLs that it needs, the system's own aside, and also to what they
 * ask of GetProcAddress. Call it once, with a list that lasts. */
void fx_replace_imports(const fx_replacement *replacements, size_t count);

#endif
