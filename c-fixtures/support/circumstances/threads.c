/* Circumstances that put the calls on other threads, or beside them. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <time.h>

#if defined(__linux__)
#include <sys/prctl.h>
#endif

#include "fx_atomic.h"
#include "kinds.h"
#include "overlap.h"

enum { SMALL_STACK = 256 * 1024, BUSY_THREADS = 4, ENOUGH_BUSY_HANDOVERS = 3000, LIVES_BETWEEN_CLOCKS = 32 };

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

void fx_on_small_stack(void (*body)(void))
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    if (pthread_attr_setstacksize(&attributes, SMALL_STACK) != 0 ||
        pthread_create(&thread, &attributes, call_and_leave, &body) != 0) {
        fx_skip("a thread of this program needs a stack of over 256 KiB");
    }
    pthread_attr_destroy(&attributes);
    pthread_join(thread, NULL);
}

static struct {
    fx_atomic numbers, may_stop;
    fx_gate start;
    clock_t began;
} busy = {.start = FX_GATE_INIT};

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
    fx_gate_wait(&busy.start);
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
    fx_gate_open(&busy.start);
    body();
    fx_atomic_set(&busy.may_stop, 1);
    for (int i = 0; i < BUSY_THREADS; i++) {
        fx_thread_join(&threads[i]);
    }
}
