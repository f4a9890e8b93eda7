#include "guarded_heap.h"

#include <stdlib.h>

#include "fx_atomic.h"
#include "replacing.h"

#if defined(__GLIBC__) && !defined(FX_HEAP_IS_TAKEN)

#include <dlfcn.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The usual heap need not be glibc's own, so it is looked up. A static link, and dlsym itself, get glibc's. */
#define USUAL(function, otherwise) \
    (__extension__(__typeof__(&function)) heap_next(&usual.function, #function, (void *)otherwise))
static struct {
    void *volatile malloc, *volatile calloc, *volatile realloc, *volatile free, *volatile malloc_usable_size;
} usual;
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

static void *heap_next(void *volatile *known, const char *name, void *otherwise)
{
    static _Thread_local volatile bool is_looking;
    if (*known == NULL && !is_looking) {
        is_looking = true;
        void *found = dlsym((void *)-1L, name); /* RTLD_NEXT, without its feature macro. */
        *known = found == NULL ? otherwise : found;
        is_looking = false;
    }
    return *known == NULL ? otherwise : *known;
}

/* Each slot ends in a guard. They are used in turn, a few times round. Blocks that find none free come from the usual heap. */
enum { HEAP_SLOTS = 1024, HEAP_ROOM = 64 << 10, HEAP_SLOT = 2 * HEAP_ROOM, HEAP_ALIGNMENT = 16, HEAP_MARGIN = 64 };
enum { HEAP_GUARDED_BLOCKS = 4 * HEAP_SLOTS };

static struct {
    unsigned char *volatile slots;
    fx_atomic taken;
    struct {
        fx_atomic is_taken;
        unsigned char *start;
        size_t size;
    } blocks[HEAP_SLOTS];
} guarded_heap;
static fx_atomic heap_requests;

static unsigned char *heap_guard_of(size_t slot)
{
    return guarded_heap.slots + slot * HEAP_SLOT + HEAP_ROOM;
}

/* HEAP_SLOTS or more for a block of the usual heap. */
static size_t heap_slot_of(const void *block)
{
    return guarded_heap.slots == NULL ? HEAP_SLOTS : ((uintptr_t)block - (uintptr_t)guarded_heap.slots) / HEAP_SLOT;
}

static void heap_demand(bool holds, const char *otherwise)
{
    if (!holds) {
        fprintf(stderr, "the library %s\n", otherwise);
        abort();
    }
}

/* Alignment leaves a few bytes before the guard, where only poison can tell of a write. */
static void heap_check(size_t slot)
{
    const unsigned char *start = guarded_heap.blocks[slot].start, *end = start + guarded_heap.blocks[slot].size;
    heap_demand(fx_is_poison(start - HEAP_MARGIN, HEAP_MARGIN), "wrote before a block that it allocated");
    heap_demand(fx_is_poison(end, (size_t)(heap_guard_of(slot) - end)), "wrote past a block that it allocated");
}

static void *heap_take(size_t size)
{
    if (guarded_heap.slots == NULL || size > HEAP_ROOM - HEAP_MARGIN) {
        return NULL;
    }
    const size_t turn = fx_atomic_add(&guarded_heap.taken, 1), slot = turn % HEAP_SLOTS;
    const size_t span = (size + HEAP_ALIGNMENT - 1) / HEAP_ALIGNMENT * HEAP_ALIGNMENT;
    if (turn >= HEAP_GUARDED_BLOCKS || fx_atomic_set(&guarded_heap.blocks[slot].is_taken, 1) ||
        mprotect(heap_guard_of(slot) - HEAP_ROOM, HEAP_ROOM, PROT_READ | PROT_WRITE) != 0) {
        return NULL;
    }
    fx_poison(heap_guard_of(slot) - span - HEAP_MARGIN, span + HEAP_MARGIN);
    guarded_heap.blocks[slot].size = size;
    return guarded_heap.blocks[slot].start = heap_guard_of(slot) - span;
}

FX_REPLACES_LIBC void *malloc(size_t size)
{
    fx_atomic_add(&heap_requests, 1);
    void *block = heap_take(size);
    return block == NULL ? USUAL(malloc, __libc_malloc)(size) : block;
}

FX_REPLACES_LIBC void *calloc(size_t count, size_t size)
{
    fx_atomic_add(&heap_requests, 1);
    void *block = count < HEAP_ROOM && size < HEAP_ROOM ? heap_take(count * size) : NULL;
    return block == NULL ? USUAL(calloc, __libc_calloc)(count, size) : memset(block, 0, count * size);
}

FX_REPLACES_LIBC void free(void *block)
{
    const size_t slot = heap_slot_of(block);
    if (slot >= HEAP_SLOTS) {
        USUAL(free, __libc_free)(block);
        return;
    }
    heap_demand(guarded_heap.blocks[slot].start == block, "freed a block twice, or not at its start");
    heap_check(slot);
    guarded_heap.blocks[slot].start = NULL;
    mprotect(heap_guard_of(slot) - HEAP_ROOM, HEAP_ROOM, PROT_NONE);
    fx_atomic_set(&guarded_heap.blocks[slot].is_taken, 0);
}

FX_REPLACES_LIBC void *realloc(void *block, size_t size)
{
    const size_t slot = heap_slot_of(block);
    if (slot >= HEAP_SLOTS) {
        return block == NULL ? malloc(size) : USUAL(realloc, __libc_realloc)(block, size);
    }
    void *moved = malloc(size);
    if (moved != NULL) {
        memcpy(moved, block, size < guarded_heap.blocks[slot].size ? size : guarded_heap.blocks[slot].size);
        free(block);
    }
    return moved;
}

FX_REPLACES_LIBC size_t malloc_usable_size(void *block)
{
    const size_t slot = heap_slot_of(block);
    return slot < HEAP_SLOTS ? guarded_heap.blocks[slot].size : USUAL(malloc_usable_size, NULL)(block);
}

void fx_guard_heap(void)
{
    void *slots = mmap(NULL, (size_t)HEAP_SLOTS * HEAP_SLOT, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (slots == MAP_FAILED) {
        fx_inconclusive("the system refused memory with guard pages");
    }
    guarded_heap.slots = slots;
}

size_t fx_allocations(void)
{
    return fx_atomic_get(&heap_requests);
}

#else

void fx_guard_heap(void)
{
}

size_t fx_allocations(void)
{
    fx_skip("allocations can be counted only with glibc, and without a sanitizer");
}

#endif
