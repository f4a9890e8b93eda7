/* For wrappers that stand in front of the reference and change what it does (docs/faults.md).
 * Include this first: RTLD_NEXT needs its feature macro. */
#ifndef TICKPROOF_FAULT_H
#define TICKPROOF_FAULT_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The reference's own `function`. */
#define REAL(function) (__extension__(__typeof__(&function)) dlsym(RTLD_NEXT, #function))

/* A setting of the chosen fault, or "" if it has none by that name. */
#define FAULT_TEXT(name) fault_setting("FAULT_" name)
#define FAULT_NUMBER(name) ((int64_t)strtoll(FAULT_TEXT(name), NULL, 0))
#define FAULT_HAS(name, value) (strcmp(FAULT_TEXT(name), value) == 0)
#define FAULT_IS(kind) FAULT_HAS("kind", kind)

static inline const char *fault_setting(const char *variable)
{
    const char *value = getenv(variable);
    return value == NULL ? "" : value;
}

#endif
