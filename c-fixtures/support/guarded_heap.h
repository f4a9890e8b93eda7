/* Puts the library's own allocations against guard pages, so that a block which is too small, or is
 * used after its release, ends the case. It works with glibc, and without a sanitizer. */
#ifndef TICKPROOF_GUARDED_HEAP_H
#define TICKPROOF_GUARDED_HEAP_H

#include <stdlib.h>

#include "fixture.h"

FX_SOURCE("heap/guarded.c")

/* Guards the next 4,096 blocks, up to 1,024 at a time, or where it cannot does nothing. fx_heap_bytes does not see guarded blocks. */
void fx_guard_heap(void);
/* The blocks asked for so far, guarded or not. Skips the case where they cannot be counted. */
size_t fx_allocations(void);

#endif
