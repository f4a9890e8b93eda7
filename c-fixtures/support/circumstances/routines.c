#include "routines.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "living.h"

enum { CACHE_LINE = 64 };

const fx_routine_set *fx_api_routines;

void fx_demand(const fx_life *life, bool holds, const char *format, ...)
{
    static pthread_mutex_t first_only = PTHREAD_MUTEX_INITIALIZER;
    static char text[1024];
    if (holds) {
        return;
    }
    pthread_mutex_lock(&first_only);
    if (life != NULL) {
        snprintf(text, sizeof text, "%s %lu: ", life->routine->name, (unsigned long)life->number);
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + strlen(text), sizeof text - strlen(text), format, arguments);
    va_end(arguments);
    if (fx_living.observes_wrong_answers) {
        FX_STRING("wrong_answer", text);
        _Exit(fx_end());
    }
    fprintf(stderr, "beside the case's own calls, %s\n", text);
    fflush(stderr);
    _Exit(EXIT_FAILURE);
}

void *fx_buffer(const fx_life *life, size_t size, size_t alignment)
{
    char *block = malloc(sizeof block + 3 * CACHE_LINE + size);
    if (block == NULL) {
        fx_inconclusive("the system refused memory");
    }
    char *buffer = block + sizeof block;
    buffer += -(uintptr_t)buffer % CACHE_LINE;
    if (fx_param_lists("circumstance", "misaligned")) {
        buffer += alignment * (2 * life->number + 1) % CACHE_LINE;
    }
    memcpy(buffer - sizeof block, &block, sizeof block);
    fx_poison(buffer, size);
    return buffer;
}

void fx_buffer_free(void *buffer)
{
    void *block;
    memcpy(&block, (char *)buffer - sizeof block, sizeof block);
    free(block);
}
