#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined(_WIN32)
#include <malloc.h>
#include <windows.h>
#else
#include <sys/mman.h>
#endif
#if defined(__GLIBC__)
#include <malloc.h>
#elif defined(__APPLE__)
#include <malloc/malloc.h>
#endif

#include "fixture.h"

enum { FRONT_MARGIN = 64 };
enum access { ACCESS_NONE, ACCESS_READ };

#if defined(_WIN32)

static size_t page_size(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwPageSize;
}

static unsigned char *map_pages(size_t size)
{
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

static bool protect_pages(void *start, size_t size, enum access access)
{
    DWORD before;
    return VirtualProtect(start, size, access == ACCESS_READ ? PAGE_READONLY : PAGE_NOACCESS, &before);
}

#else

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static unsigned char *map_pages(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (pages == MAP_FAILED) {
        return NULL;
    }
#ifdef MADV_HUGEPAGE
    /* With small pages, the faults of a large input take as long as parsing it. */
    if (size >= 8 << 20) {
        madvise(pages, size, MADV_HUGEPAGE);
    }
#endif
    return pages;
}

static bool protect_pages(void *start, size_t size, enum access access)
{
    return mprotect(start, size, access == ACCESS_READ ? PROT_READ : PROT_NONE) == 0;
}

#endif

void fx_poison(void *data, size_t size)
{
    memset(data, FX_POISON_BYTE, size);
}

FX_HOT bool fx_is_poison(const void *data, size_t size)
{
    const unsigned char *bytes = data;
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] != FX_POISON_BYTE) {
            return false;
        }
    }
    return true;
}

/* The accessible bytes that a block of this size lives at the end of. */
static size_t span_of(size_t size)
{
    const size_t page = page_size();
    return (size + FRONT_MARGIN + page - 1) / page * page;
}

/* The first `filled` bytes are left for the caller to write. */
static void *guarded(size_t size, size_t filled)
{
    const size_t page = page_size();
    const size_t span = span_of(size);
    unsigned char *pages = map_pages(page + span + page);
    if (pages == NULL || !protect_pages(pages, page, ACCESS_NONE) ||
        !protect_pages(pages + page + span, page, ACCESS_NONE)) {
        fx_inconclusive("the system refused memory with guard pages");
    }
    unsigned char *block = pages + page + span - size;
    fx_poison(pages + page, span - size);
    fx_poison(block + filled, size - filled);
    return block;
}

void *fx_guarded(size_t size)
{
    return guarded(size, 0);
}

bool fx_guard_intact(const void *block, size_t size)
{
    const size_t margin = span_of(size) - size;
    return fx_is_poison((const unsigned char *)block - margin, margin);
}

static void protect_block(void *block, size_t size, enum access access)
{
    const size_t span = span_of(size);
    if (!protect_pages((unsigned char *)block + size - span, span, access)) {
        fx_inconclusive("the system refused to protect memory");
    }
}

void fx_guarded_freeze(void *block, size_t size)
{
    protect_block(block, size, ACCESS_READ);
}

void fx_guarded_revoke(void *block, size_t size)
{
    protect_block(block, size, ACCESS_NONE);
}

size_t fx_odd_padding(size_t size)
{
    return fx_param_lists("circumstance", "misaligned") && size % 2 == 0;
}

const void *fx_input(size_t *size)
{
    const char *path = fx_param_text("input");
    FILE *file = fopen(path, "rb");
    struct stat status;
    if (file == NULL || fstat(fileno(file), &status) != 0) {
        fx_broken("cannot open the input", path);
    }
    *size = (size_t)status.st_size;
    const size_t extent = *size + fx_odd_padding(*size);
    void *block = guarded(extent, *size);
    if (fread(block, 1, *size, file) != *size) {
        fx_broken("cannot read the input", path);
    }
    fclose(file);
    fx_guarded_freeze(block, extent);
    return block;
}

int64_t fx_heap_bytes(void)
{
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
    const struct mallinfo2 heap = mallinfo2();
    return (int64_t)(heap.uordblks + heap.hblkhd);
#elif defined(__GLIBC__)
    const struct mallinfo heap = mallinfo();
    return (int64_t)(unsigned)heap.uordblks + (unsigned)heap.hblkhd;
#elif defined(__APPLE__)
    malloc_statistics_t heap;
    malloc_zone_statistics(NULL, &heap);
    return (int64_t)heap.size_in_use;
#elif defined(_WIN32)
    /* Rust allocates from the process heap, and the C library may have a heap of its own. */
    HANDLE heaps[64];
    const DWORD count = GetProcessHeaps(64, heaps);
    int64_t total = 0;
    for (DWORD i = 0; i < count && i < 64; i++) {
        PROCESS_HEAP_ENTRY entry = {0};
        HeapLock(heaps[i]);
        while (HeapWalk(heaps[i], &entry)) {
            total += (entry.wFlags & PROCESS_HEAP_ENTRY_BUSY) ? entry.cbData : 0;
        }
        HeapUnlock(heaps[i]);
    }
    return total;
#else
    /* Not the resident size, which also grows when code is first run. */
    char text[128] = {0};
    long long data_pages;
    const int statm = open("/proc/self/statm", O_RDONLY);
    if (statm < 0 || read(statm, text, sizeof text - 1) <= 0 || sscanf(text, "%*s %*s %*s %*s %*s %lld", &data_pages) != 1) {
        fx_skip("this system does not tell how much memory a process holds");
    }
    close(statm);
    return data_pages * (int64_t)page_size();
#endif
}
