/* A number that threads share. It stands in for <stdatomic.h>, which some compilers lack (XL C).
 * Every operation is sequentially consistent. Zeroed memory holds 0. */
#ifndef TICKPROOF_FX_ATOMIC_H
#define TICKPROOF_FX_ATOMIC_H

#include <stddef.h>

typedef struct {
    volatile size_t value;
} fx_atomic;

size_t fx_atomic_get(fx_atomic *number);
/* Both return what it held before. */
size_t fx_atomic_set(fx_atomic *number, size_t value);
size_t fx_atomic_add(fx_atomic *number, size_t amount);

#endif
