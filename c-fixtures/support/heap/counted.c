#include "counted.h"

#include <stdlib.h>

#include "replacing.h"

#if defined(__linux__) && !defined(__GLIBC__) && !defined(__ANDROID__) && !defined(FX_HEAP_IS_TAKEN)

#include <errno.h>
#include <malloc.h>
#include <string.h>
#include <sys/mman.h>

/* A block lies in a cell whose size is a power of two. Small cells are kept for reuse, and large ones unmapped. */
enum { LEAST_ALIGNMENT = 16, SMALLEST_ORDER = 6, LARGEST_KEPT_ORDER = 16, SLAB = 1 << LARGEST_KEPT_ORDER };

/* Just before each block. */
struct block_label {
    char *cell;
    size_t size;
    int order;
};

static pthread_mutex_t counted_lock = PTHREAD_MUTEX_INITIALIZER;
static void *spare_cells[LARGEST_KEPT_ORDER + 1];
static int64_t bytes_in_use;

static char *map_cells(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

static void keep_cell(void *cell, int order)
{
    *(void **)cell = spare_cells[order];
    spare_cells[order] = cell;
}

static char *take_cell(int order)
{
    if (order > LARGEST_KEPT_ORDER) {
        return map_cells((size_t)1 << order);
    }
    char *slab = spare_cells[order] == NULL ? map_cells(SLAB) : NULL;
    for (size_t at = 0; slab != NULL && at < SLAB; at += (size_t)1 << order) {
        keep_cell(slab + at, order);
    }
    void *cell = spare_cells[order];
    spare_cells[order] = cell == NULL ? NULL : *(void **)cell;
    return cell;
}

static struct block_label *label_of(void *block)
{
    return (struct block_label *)block - 1;
}

/* An empty block takes room too. */
static int64_t charge_for(size_t size)
{
    return (int64_t)size + LEAST_ALIGNMENT;
}

static void *take_block(size_t alignment, size_t size)
{
    if (size > SIZE_MAX / 4 || alignment > SIZE_MAX / 8) {
        errno = ENOMEM;
        return NULL;
    }
    alignment = alignment < LEAST_ALIGNMENT ? LEAST_ALIGNMENT : alignment;
    int order = SMALLEST_ORDER;
    while ((size_t)1 << order < sizeof(struct block_label) + alignment + size) {
        order++;
    }
    pthread_mutex_lock(&counted_lock);
    char *cell = take_cell(order);
    bytes_in_use += cell == NULL ? 0 : charge_for(size);
    pthread_mutex_unlock(&counted_lock);
    if (cell == NULL) {
        return NULL;
    }
    char *block = cell + sizeof(struct block_label);
    block += -(uintptr_t)block % alignment;
    *label_of(block) = (struct block_label){cell, size, order};
    return block;
}

FX_REPLACES_LIBC void *malloc(size_t size)
{
    return take_block(1, size);
}

FX_REPLACES_LIBC void *aligned_alloc(size_t alignment, size_t size)
{
    return take_block(alignment, size);
}

FX_REPLACES_LIBC void *memalign(size_t alignment, size_t size)
{
    return take_block(alignment, size);
}

FX_REPLACES_LIBC int posix_memalign(void **block, size_t alignment, size_t size)
{
    *block = take_block(alignment, size);
    return *block == NULL ? ENOMEM : 0;
}

FX_REPLACES_LIBC void *calloc(size_t count, size_t size)
{
    void *block = take_block(1, size != 0 && count > SIZE_MAX / size ? SIZE_MAX : count * size);
    return block == NULL ? NULL : memset(block, 0, count * size);
}

FX_REPLACES_LIBC void free(void *block)
{
    if (block == NULL) {
        return;
    }
    const struct block_label label = *label_of(block);
    pthread_mutex_lock(&counted_lock);
    bytes_in_use -= charge_for(label.size);
    if (label.order > LARGEST_KEPT_ORDER) {
        munmap(label.cell, (size_t)1 << label.order);
    } else {
        keep_cell(label.cell, label.order);
    }
    pthread_mutex_unlock(&counted_lock);
}

FX_REPLACES_LIBC size_t malloc_usable_size(void *block)
{
    return block == NULL ? 0 : label_of(block)->size;
}

FX_REPLACES_LIBC void *realloc(void *block, size_t size)
{
    void *moved = take_block(1, size);
    if (moved != NULL && block != NULL) {
        memcpy(moved, block, size < label_of(block)->size ? size : label_of(block)->size);
        free(block);
    }
    return moved;
}

int64_t fx_counted_heap_bytes(void)
{
    pthread_mutex_lock(&counted_lock);
    const int64_t bytes = bytes_in_use;
    pthread_mutex_unlock(&counted_lock);
    return bytes;
}

#else

int64_t fx_counted_heap_bytes(void)
{
    return fx_heap_bytes();
}

#endif
