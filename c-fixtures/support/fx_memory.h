/* Memory that makes a library's stray reads, stray writes and leaks show every time. */
#ifndef TICKPROOF_FX_MEMORY_H
#define TICKPROOF_FX_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FX_POISON_BYTE = 0xA5 };

/* Fill an output beforehand to learn afterwards whether it was written. */
#define FX_POISON(object) fx_poison(&(object), sizeof(object))
#define FX_IS_POISON(object) fx_is_poison(&(object), sizeof(object))
void fx_poison(void *data, size_t size);
bool fx_is_poison(const void *data, size_t size);

/* Poisoned memory whose last byte is followed by a guard page. It is aligned as far as `size` is,
 * and at least 64 poisoned bytes precede it. */
void *fx_guarded(size_t size);
/* Whether the bytes before the block still hold poison. */
bool fx_guard_intact(const void *block, size_t size);
/* Makes the block read-only. */
void fx_guarded_freeze(void *block, size_t size);
/* Makes any further use of the block fault. */
void fx_guarded_revoke(void *block, size_t size);
/* What to add to the size of a guarded block of bytes, so that it starts at an odd address under the circumstance
 * `misaligned`. Otherwise 0. */
size_t fx_odd_padding(size_t size);

/* Bytes that the process has allocated and not freed. Where the C library cannot tell, the
 * mapped data stands in, so allow some pages of slack. Skips the case if neither is known. */
int64_t fx_heap_bytes(void);

#endif
