#include "leaks.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

#include "heap/counted.h"
#include "holdings.h"
#include "scripted/watched.h"

#define MIB (INT64_C(1) << 20)
enum { LEAK_WINDOWS = 5, WARM_UP_FACTOR = 4, MOST_WARM_UP_ROUNDS = 1 << 14, MOST_ROUNDS = 1 << 17 };
enum { POOL_PATIENCE_MS = 700, WALL_PER_CPU_TIME = 6, REAPER_NAPS = 60, REAPER_NAP_MS = 20 };

/* glibc keeps its arenas at their largest while one block at the top is in use. What is in use there counts as heap. */
static int64_t arena_bytes(void)
{
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
    return (int64_t)mallinfo2().arena;
#elif defined(__GLIBC__)
    return (unsigned)mallinfo().arena;
#else
    return 0;
#endif
}

static int64_t mappings_of_the_library(void)
{
    /* A memory checker keeps freed blocks mapped. */
    return fx_under_sanitizer() || fx_under_valgrind() ? 0 : fx_mapped_bytes() - arena_bytes();
}

/* Descriptors come first, because without one to spare the others cannot be read. */
static const struct resource {
    const char *name;
    int64_t (*measure)(void);
    /* For memory, how many times the allowance it may grow by: an allocator maps more than it hands out. */
    int64_t allowances;
    /* No pool is this large. Stopping here keeps a leak from reaching the system's limit, where it would stand still. */
    int64_t ceiling;
} resources[] = {
    {"open descriptors", fx_descriptor_count, 0, 768},
    {"threads", fx_thread_count, 0, 256},
    {"kernel timers", fx_kernel_timer_count, 0, 2048},
    {"thread keys", fx_thread_key_count, 0, 512},
    {"bytes of heap", fx_counted_heap_bytes, 1, 256 * MIB},
    {"bytes of mappings", mappings_of_the_library, 2, (sizeof(void *) > 4 ? 8192 : 768) * MIB},
};
enum { DESCRIPTORS = 0, HEAP = 4, RESOURCE_COUNT = sizeof resources / sizeof *resources };

struct leak_ledger {
    struct {
        int64_t at_first, at_last, growth;
        double steady_per_round;
        bool has_stood_still;
    } of[RESOURCE_COUNT];
    int64_t rounds_done, window, began_ns;
    clock_t began;
    int naps_taken;
    char verdict[400];
};

static void tell_leak(struct leak_ledger *ledger, int resource, int64_t growth, int64_t rounds)
{
    const size_t used = strlen(ledger->verdict);
    ledger->of[resource].steady_per_round = (double)growth / (double)rounds;
    snprintf(ledger->verdict + used, sizeof ledger->verdict - used, "%s%.0f more %s after %.0f more rounds",
             used > 0 ? "; " : "", (double)growth, resources[resource].name, (double)rounds);
}

/* A helper thread may release things some time after the call that gave them up. */
static bool falls_to(struct leak_ledger *ledger, int resource, int64_t level)
{
    for (; ledger->naps_taken < REAPER_NAPS && fx_thread_count() > 1; ledger->naps_taken++) {
        /* Not fx_sleep_ms: the clock may be held. */
        nanosleep(&(struct timespec){.tv_nsec = REAPER_NAP_MS * 1000000}, NULL);
        if (resources[resource].measure() <= level) {
            ledger->naps_taken = 0;
            return true;
        }
    }
    return false;
}

static void run_window(struct leak_ledger *ledger, void (*round)(void *), void *argument, int64_t window)
{
    for (int64_t i = 0; i < window; i++) {
        round(argument);
    }
    for (int i = 0; i < RESOURCE_COUNT && ledger->verdict[0] == '\0'; i++) {
        const int64_t now = resources[i].measure();
        ledger->of[i].at_first = ledger->rounds_done == 0 ? now : ledger->of[i].at_first;
        ledger->of[i].growth = now - ledger->of[i].at_last;
        ledger->of[i].at_last = now;
        const int64_t highest = ledger->of[i].at_first + resources[i].ceiling;
        if (now > highest && !falls_to(ledger, i, highest)) {
            tell_leak(ledger, i, now - ledger->of[i].at_first, ledger->rounds_done + window - 1);
        }
    }
    ledger->window = window;
    ledger->rounds_done += window;
}

static int64_t allowed_in_window(const struct leak_ledger *ledger, int resource, int64_t allowed_bytes)
{
    return resources[resource].allowances * (allowed_bytes + 1) * ledger->window;
}

/* Notes what stood still in the last window, and returns whether everything has by now. */
static bool has_settled(struct leak_ledger *ledger, int64_t allowed_bytes)
{
    bool all = true;
    for (int i = 0; i < RESOURCE_COUNT; i++) {
        if (!ledger->of[i].has_stood_still && ledger->of[i].growth <= allowed_in_window(ledger, i, allowed_bytes)) {
            ledger->of[i].has_stood_still = true;
            ledger->of[i].steady_per_round = (double)ledger->of[i].growth / (double)ledger->window;
        }
        all &= ledger->of[i].has_stood_still;
    }
    return all;
}

/* In CPU time, so that a busy machine does as many rounds. Rounds that sleep are bounded too. */
static bool is_within(const struct leak_ledger *ledger, int64_t milliseconds)
{
    return (double)(clock() - ledger->began) * 1000 / CLOCKS_PER_SEC < (double)milliseconds &&
           (fx_wall_ns() - ledger->began_ns) / 1000000 < WALL_PER_CPU_TIME * milliseconds;
}

/* A large pool needs more rounds to fill, and gets them where they are cheap. */
static bool deserves_window(const struct leak_ledger *ledger, int window)
{
    return window < LEAK_WINDOWS || (ledger->rounds_done <= MOST_ROUNDS && is_within(ledger, POOL_PATIENCE_MS));
}

static void start_budget(struct leak_ledger *ledger)
{
    ledger->began = clock();
    ledger->began_ns = fx_wall_ns();
}

static void fill_pools(struct leak_ledger *ledger, void *argument)
{
    enum { BATCH = 2048 };
    start_budget(ledger);
    for (int done = 0; done < MOST_ROUNDS && ledger->verdict[0] == '\0' && is_within(ledger, POOL_PATIENCE_MS); done += BATCH) {
        run_window(ledger, fx_cheaper_round, argument, BATCH);
    }
}

/* As a full pool turns over, the allocator rounds some of its new blocks up. A lost block costs 16 bytes or more. */
static void retry_with_full_pools(struct leak_ledger *ledger, void (*round)(void *), void *argument, int64_t allowed_bytes)
{
    enum { TRIES = 2, ROUNDING_BYTES = 4 };
    const int64_t window = (ledger->window + 1) / 2;
    fill_pools(ledger, argument);
    bool is_settled = false;
    for (int tries = 0; tries < TRIES && !is_settled && ledger->verdict[0] == '\0'; tries++) {
        run_window(ledger, round, argument, window);
        is_settled = has_settled(ledger, allowed_bytes + ROUNDING_BYTES);
    }
}

void (*fx_cheaper_round)(void *);

fx_growth fx_observe_leaks(void (*round)(void *), void *argument, int64_t rounds, int64_t allowed_bytes)
{
    struct leak_ledger ledger = {.verdict = ""};
#if defined(__GLIBC__)
    /* Otherwise glibc maps 64 MiB more whenever more threads than ever happen to allocate at once. */
    mallopt(M_ARENA_MAX, 1);
#endif
    /* What the first call sets up, such as a thread for each core, counts towards no ceiling. */
    run_window(&ledger, round, argument, 1);
    start_budget(&ledger);
    while (ledger.rounds_done < rounds && ledger.verdict[0] == '\0') {
        const int64_t next = ledger.rounds_done * WARM_UP_FACTOR;
        run_window(&ledger, round, argument, (next < rounds ? next : rounds) - ledger.rounds_done);
    }
    /* A short window would miss a leak that takes one slab for a thousand objects. */
    const int64_t warm_up_ms = fx_param_or("warm_up_ms", 0);
    while (ledger.rounds_done < MOST_WARM_UP_ROUNDS && ledger.verdict[0] == '\0' && is_within(&ledger, warm_up_ms)) {
        run_window(&ledger, round, argument, ledger.rounds_done);
    }
    bool is_settled = false;
    for (int window = 0; !is_settled && ledger.verdict[0] == '\0' && deserves_window(&ledger, window); window++) {
        run_window(&ledger, round, argument, ledger.rounds_done);
        is_settled = has_settled(&ledger, allowed_bytes);
    }
    if (!is_settled && ledger.verdict[0] == '\0' && fx_cheaper_round != NULL) {
        retry_with_full_pools(&ledger, round, argument, allowed_bytes);
    }
    const bool met_a_ceiling = ledger.verdict[0] != '\0';
    for (int i = 0; i < RESOURCE_COUNT && !met_a_ceiling; i++) {
        const int64_t before_the_window = ledger.of[i].at_last - ledger.of[i].growth;
        if (!ledger.of[i].has_stood_still &&
            !falls_to(&ledger, i, before_the_window + allowed_in_window(&ledger, i, allowed_bytes))) {
            tell_leak(&ledger, i, ledger.of[i].growth, ledger.window);
        }
    }
    const fx_growth growth = {(int64_t)(ledger.of[HEAP].steady_per_round * (double)rounds),
                              (int64_t)(ledger.of[DESCRIPTORS].steady_per_round * (double)rounds)};
    FX_STRING("leaks", ledger.verdict);
    FX_INT("heap_growth", growth.heap_bytes);
    FX_INT("descriptor_growth", growth.descriptors);
    return growth;
}
