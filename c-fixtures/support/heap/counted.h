/* The heap in use, exact even where the C library keeps no count of it. */
#ifndef TICKPROOF_HEAP_COUNTED_H
#define TICKPROOF_HEAP_COUNTED_H

#include "fixture.h"

FX_SOURCE("counted.c")

/* As fx_heap_bytes. With musl, which cannot tell, the fixture gets an allocator that can. */
int64_t fx_counted_heap_bytes(void);

#endif
