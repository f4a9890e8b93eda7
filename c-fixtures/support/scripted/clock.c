/* The script: what the fixture has told the clocks to say. */
#include "script.h"

#include <time.h>

#if defined(_WIN32)
#include <windows.h>
#endif

#include "fx_atomic.h"

/* fx_atomic is too narrow for these on a 32-bit system. */
#define ADD(shared, amount) __sync_fetch_and_add(&(shared), amount)
#define READ(shared) ADD(shared, 0)

enum { MOST_THREADS = 1 << 14 };

typedef struct {
    _Alignas(8) uint64_t key;
    int64_t user_ns, system_ns;
} pretence;

static _Thread_local bool held[FX_CLOCK_COUNT];
static _Thread_local int64_t held_ns[FX_CLOCK_COUNT];
static _Thread_local int64_t (*sources[FX_CLOCK_COUNT])(void);
static _Thread_local int64_t held_reads;

static _Alignas(8) int64_t shift_ns[FX_ELAPSED_KINDS];
static void (*pending_interruption)(void);
static fx_atomic interruption_is_due;

static fx_atomic cpu_fails, cpu_reads;
/* An open hash table. A thread keeps its place after it ends, as its clock may still be read. */
static pretence of_threads[2 * MOST_THREADS], of_process;
static _Thread_local pretence *of_this_thread;
static _Thread_local void (*cpu_watcher)(void);

bool fx_clock_is_scriptable(void)
{
    return fx_routes_exist();
}

void fx_clock_demand(void)
{
    if (!fx_routes_exist()) {
        fx_gap("this system's clocks cannot be scripted", "run the same source on Linux or Windows");
    }
}

void fx_clock_set(fx_clock clock, int64_t time_ns)
{
    held[clock] = true;
    held_ns[clock] = time_ns;
    sources[clock] = NULL;
}

void fx_clock_follow(fx_clock clock, int64_t (*source)(void))
{
    held[clock] = true;
    sources[clock] = source;
}

int64_t fx_clock_reads(void)
{
    return held_reads;
}

bool fx_script_holds(fx_clock clock, int64_t *time_ns)
{
    held_reads += held[clock];
    *time_ns = sources[clock] == NULL ? held_ns[clock] : sources[clock]();
    return held[clock];
}

void fx_clock_shift(fx_elapsed_kind kind, int64_t by_ns)
{
    ADD(shift_ns[kind], by_ns);
}

void fx_clock_interrupt(void (*interruption)(void))
{
    pending_interruption = interruption;
    fx_atomic_set(&interruption_is_due, true);
}

int64_t fx_script_elapsed_ns(fx_elapsed_kind kind, int64_t real_ns)
{
    if (kind == FX_STEADY && fx_atomic_set(&interruption_is_due, false)) {
        pending_interruption();
    }
    return real_ns + READ(shift_ns[kind]);
}

/* The thread's place, or NULL if it has none. */
static pretence *place_of(uint64_t key, bool claims_one)
{
    for (size_t index = key % (2 * MOST_THREADS);; index = (index + 1) % (2 * MOST_THREADS)) {
        const uint64_t owner = __sync_val_compare_and_swap(&of_threads[index].key, 0, claims_one ? key : 0);
        if (owner == key || owner == 0) {
            return owner == key || claims_one ? &of_threads[index] : NULL;
        }
    }
}

#if !defined(_WIN32)
/* A child's CPU clocks start again from zero. */
static void forget_in_child(void)
{
    of_this_thread = NULL;
    of_process.user_ns = 0;
    of_process.system_ns = 0;
}
#endif

static pretence *enrol_this_thread(void)
{
    static fx_atomic enrolled;
    const size_t earlier = fx_atomic_add(&enrolled, 1);
    if (earlier >= MOST_THREADS) {
        fx_broken("the scripted clock is full", "too many threads pretend to work");
    }
#if !defined(_WIN32)
    if (earlier == 0) {
        pthread_atfork(NULL, NULL, forget_in_child);
    }
#endif
    return place_of(fx_routes_thread_key(), true);
}

void fx_pretend_on_thread(int64_t user_ns, int64_t system_ns)
{
    fx_clock_demand();
    if (of_this_thread == NULL) {
        of_this_thread = enrol_this_thread();
    }
    ADD(of_this_thread->user_ns, user_ns);
    ADD(of_this_thread->system_ns, system_ns);
}

void fx_pretend_to_work(int64_t user_ns, int64_t system_ns)
{
    ADD(of_process.user_ns, user_ns);
    ADD(of_process.system_ns, system_ns);
    fx_pretend_on_thread(user_ns, system_ns);
}

fx_cpu fx_script_pretended(uint64_t whose)
{
    pretence *found = whose == FX_CALLING_THREAD  ? of_this_thread
                      : whose == FX_WHOLE_PROCESS ? &of_process
                                                  : place_of(whose, false);
    if (found == NULL) {
        return (fx_cpu){0, 0, 0};
    }
    const int64_t user_ns = READ(found->user_ns), system_ns = READ(found->system_ns);
    return (fx_cpu){user_ns, system_ns, user_ns + system_ns};
}

void fx_clock_watch_cpu(void (*watcher)(void))
{
    cpu_watcher = watcher;
}

void fx_script_after_cpu_read(void)
{
    if (cpu_watcher != NULL) {
        cpu_watcher();
    }
}

void fx_clock_fail_cpu(bool fails)
{
    fx_atomic_set(&cpu_fails, fails);
}

int64_t fx_clock_cpu_reads(void)
{
    return (int64_t)fx_atomic_get(&cpu_reads);
}

bool fx_script_refuses_cpu(void)
{
    fx_atomic_add(&cpu_reads, 1);
    return fx_atomic_get(&cpu_fails);
}

int64_t fx_real_steady_ns(void)
{
    return fx_routes_real_ns(FX_STEADY);
}

int64_t fx_real_calendar_ns(void)
{
    return fx_routes_real_ns(FX_CALENDAR);
}

void fx_real_sleep_ns(int64_t duration_ns)
{
    const int64_t deadline = fx_real_steady_ns() + duration_ns;
    for (int64_t left; (left = deadline - fx_real_steady_ns()) > 0;) {
#if defined(_WIN32)
        Sleep((DWORD)(left / 1000000)); /* mingw's nanosleep would wait for a clock that may be held. */
#else
        const struct timespec pause = {.tv_sec = (time_t)(left / FX_NS_PER_S), .tv_nsec = (long)(left % FX_NS_PER_S)};
        nanosleep(&pause, NULL);
#endif
    }
}
