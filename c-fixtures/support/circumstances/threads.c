/* Circumstances that put the calls on other threads, or beside them. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <sched.h>
#include <stdlib.h>
#include <time.h>

#if defined(__linux__)
#include <sys/prctl.h>
#endif

#include "fx_atomic.h"
#include "kinds.h"
#include "overlap.h"

enum { SMALL_STACK = 256 * 1024, HOLDER_STACK = 1024 * 1024, LIVE_THREADS = 270 };
enum { BUSY_THREADS = 4, ENOUGH_BUSY_HANDOVERS = 3000, LIVES_BETWEEN_CLOCKS = 32 };

static void *call_and_leave(void *body)
{
    (*(void (**)(void))body)();
    fx_leave_thread();
    return NULL;
}

static void name_and_call(void *body)
{
    /* Spaces, brackets and numbers upset a reader of /proc/<id>/stat, and the rest a careless printf. */
    static const char name[] = "GC (a) 1 %s) 2 ";
#if defined(__linux__)
    prctl(PR_SET_NAME, name);
#elif defined(__APPLE__)
    pthread_setname_np(name);
#else
    (void)name;
#endif
    call_and_leave(body);
}

void fx_on_named_thread(void (*body)(void))
{
    fx_thread thread;
#if defined(__linux__)
    prctl(PR_SET_NAME, "app (2) 0 1"); /* The first thread's name is the process's. */
#endif
    fx_thread_start(&thread, name_and_call, &body);
    fx_thread_join(&thread);
}

static bool start_on_stack(pthread_t *thread, size_t stack, void *(*body)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    const bool has_started =
        pthread_attr_setstacksize(&attributes, stack) == 0 && pthread_create(thread, &attributes, body, argument) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

void fx_on_small_stack(void (*body)(void))
{
    pthread_t thread;
    if (!start_on_stack(&thread, SMALL_STACK, call_and_leave, &body)) {
        fx_skip("a thread of this program needs a stack of over 256 KiB");
    }
    pthread_join(thread, NULL);
}

typedef struct {
    pthread_t thread;
    const fx_routine *routine;
    fx_gate holds_object, may_finish;
} holder;

static void *hold_object(void *argument)
{
    holder *self = argument;
    fx_life *life = fx_start_life(self->routine);
    fx_gate_open(&self->holds_object);
    fx_gate_wait(&self->may_finish);
    fx_finish_life(life);
    fx_leave_thread();
    return NULL;
}

/* Only one thread runs at a time. If the system has fewer to give, those must do. */
void fx_among_live_threads(void (*body)(void))
{
    const size_t wanted = (size_t)fx_param_or("threads", LIVE_THREADS);
    holder *holders = calloc(wanted, sizeof *holders);
    size_t count = 0;
    if (holders == NULL) {
        fx_inconclusive("the system refused memory");
    }
    for (; count < wanted; count++) {
        holder *next = &holders[count];
        *next = (holder){.routine = fx_routine_at(count), .holds_object = FX_GATE_INIT, .may_finish = FX_GATE_INIT};
        if (!start_on_stack(&next->thread, HOLDER_STACK, hold_object, next)) {
            break;
        }
        fx_gate_wait(&next->holds_object);
    }
    body();
    for (size_t i = 0; i < count; i++) {
        fx_gate_open(&holders[i].may_finish);
        pthread_join(holders[i].thread, NULL);
    }
    free(holders);
}

static struct {
    fx_atomic numbers, lined_up, may_stop;
    clock_t began;
} busy;

/* They spin, so that their first calls fall together and meet whatever the library sets up lazily. */
static void line_up_busy_threads(void)
{
    enum { SPINS_BEFORE_YIELDING = 5000 };
    fx_atomic_add(&busy.lined_up, 1);
    for (unsigned spins = 1; fx_atomic_get(&busy.lined_up) <= BUSY_THREADS; spins++) {
        if (spins % SPINS_BEFORE_YIELDING == 0) {
            sched_yield();
        }
    }
}

/* They stop once they have run side by side for long enough. Where they cannot, time slices must do. */
static bool busy_threads_may_stop(size_t lives)
{
    return fx_atomic_get(&busy.may_stop) &&
           (handovers >= fx_param_or("handovers", ENOUGH_BUSY_HANDOVERS) ||
            (lives % LIVES_BETWEEN_CLOCKS == 0 && clock() - busy.began > CLOCKS_PER_SEC / 4));
}

static void stay_busy(void *unused)
{
    (void)unused;
    const size_t number = fx_atomic_add(&busy.numbers, 1);
    take_core((int)number);
    line_up_busy_threads();
    size_t lives = 0;
    do {
        fx_live(fx_routine_at(lives++));
        sign_for((int)number);
    } while (!busy_threads_may_stop(lives));
    fx_leave_thread();
}

void fx_beside_busy_threads(void (*body)(void))
{
    fx_thread threads[BUSY_THREADS];
    fx_prepare_routines();
    for (int i = 0; i < BUSY_THREADS; i++) {
        fx_thread_start(&threads[i], stay_busy, NULL);
    }
    busy.began = clock();
    line_up_busy_threads();
    body();
    fx_atomic_set(&busy.may_stop, 1);
    for (int i = 0; i < BUSY_THREADS; i++) {
        fx_thread_join(&threads[i]);
    }
}
