/* Cuts a failing sequence of calls down to one that a reader can follow. */
#ifndef TICKPROOF_SCRIPTED_SHRINK_H
#define TICKPROOF_SCRIPTED_SHRINK_H

#include <stdbool.h>
#include <stddef.h>

#include "fixture.h"

FX_SOURCE("shrink.c")

/* Removes steps for as long as `fails` stays true, and returns how many are left. In the end no
 * single step can go. `fails` must accept any subsequence, and is last true of the result. */
size_t fx_shrink(void *steps, size_t count, size_t step_size, bool (*fails)(const void *steps, size_t count));

/* Text that is built piece by piece, and cut off when it is full. */
typedef struct {
    char data[2048];
    size_t size;
} fx_story;

void fx_tell(fx_story *story, const char *format, ...);

#endif
