#if defined(_WIN32)
#include <windows.h>
#else
#include <fcntl.h>
#include <unistd.h>
#endif

#include "work.h"

/* A spell is far shorter than a time slice, so that most run undisturbed. */
enum { SHORTEST_SPELL_NS = 100000, SPELLS_TO_TRUST = 24, BLOCK_BYTES = 256 * 1024 };

int64_t cpu_wall_step_ns(void)
{
    static _Thread_local int64_t step_ns;
    for (int steps = step_ns == 0 ? 0 : 8; steps < 8; steps++) {
        const int64_t start_ns = fx_wall_ns();
        int64_t passed_ns;
        while ((passed_ns = fx_wall_ns() - start_ns) <= 0) {
        }
        step_ns = step_ns == 0 || passed_ns < step_ns ? passed_ns : step_ns;
    }
    return step_ns;
}

#if defined(_WIN32)

/* Page faults on fresh memory. */
static bool enter_kernel(void)
{
    volatile char *block = VirtualAlloc(NULL, BLOCK_BYTES, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
    for (int offset = 0; block != NULL && offset < BLOCK_BYTES; offset += 4096) {
        block[offset] = 1;
    }
    return block != NULL && VirtualFree((void *)block, 0, MEM_RELEASE);
}

#else

/* The kernel clears the block. */
static bool enter_kernel(void)
{
    static char block[BLOCK_BYTES];
    static int zeros = -1;
    if (zeros < 0) {
        zeros = open("/dev/zero", O_RDONLY);
    }
    return read(zeros, block, sizeof block) > 0;
}

#endif

bool cpu_can_work_in_kernel(void)
{
    return enter_kernel();
}

static void compute(void)
{
    volatile uint32_t state = 1;
    for (int i = 0; i < 2000; i++) {
        state = state * 5 + 1;
    }
}

int64_t cpu_spell(cpu_effort *effort)
{
    const int64_t step_ns = cpu_wall_step_ns();
    const int64_t start_ns = fx_wall_ns();
    for (int64_t round = 0; round <= effort->rounds; round++) {
        effort->mode == IN_KERNEL ? (void)enter_kernel() : compute();
    }
    const int64_t passed_ns = fx_wall_ns() - start_ns;
    const int64_t took_ns = passed_ns > step_ns ? passed_ns - step_ns : 0;
    if (effort->spells++ == 0 || took_ns < effort->quickest_ns) {
        effort->quickest_ns = took_ns;
    }
    const int64_t floor_ns = effort->earlier_ns + effort->spells * effort->quickest_ns;
    if (took_ns < SHORTEST_SPELL_NS || took_ns < 2 * step_ns) {
        *effort = (cpu_effort){.mode = effort->mode, .rounds = effort->rounds * 3 / 2 + 1, .earlier_ns = floor_ns};
    }
    return effort->spells < SPELLS_TO_TRUST ? 0 : floor_ns;
}

int64_t cpu_work(cpu_mode mode, int64_t amount_ns)
{
    cpu_effort effort = {.mode = mode};
    int64_t worked_ns;
    while ((worked_ns = cpu_spell(&effort)) < amount_ns) {
    }
    return worked_ns;
}
