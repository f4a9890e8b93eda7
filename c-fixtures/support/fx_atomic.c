/* GCC, Clang and XL C all have the __sync builtins. */
#include "fx_atomic.h"

size_t fx_atomic_get(fx_atomic *number)
{
    return __sync_fetch_and_add(&number->value, 0);
}

size_t fx_atomic_set(fx_atomic *number, size_t value)
{
    size_t expected = 0;
    for (size_t found; (found = __sync_val_compare_and_swap(&number->value, expected, value)) != expected;) {
        expected = found;
    }
    return expected;
}

size_t fx_atomic_add(fx_atomic *number, size_t amount)
{
    return __sync_fetch_and_add(&number->value, amount);
}
