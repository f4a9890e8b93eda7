#include <time.h>

#if defined(_WIN32)
#include <windows.h>
#endif

#include "fixture.h"
#include "fx_internal.h"

enum { NS_PER_MS = 1000000, NS_PER_S = 1000000000 };

void (*fx_on_thread_start)(void);

static void *run_body(void *started)
{
    fx_thread *thread = started;
    if (fx_on_thread_start != NULL) {
        fx_on_thread_start();
    }
    thread->body(thread->argument);
    return NULL;
}

void fx_thread_start(fx_thread *thread, void (*body)(void *), void *argument)
{
    thread->body = body;
    thread->argument = argument;
    if (pthread_create(&thread->handle, NULL, run_body, thread) != 0) {
        fx_inconclusive("the system refused another thread");
    }
}

void fx_thread_join(fx_thread *thread)
{
    pthread_join(thread->handle, NULL);
}

void fx_gate_open(fx_gate *gate)
{
    pthread_mutex_lock(&gate->lock);
    gate->is_open = true;
    pthread_cond_broadcast(&gate->changed);
    pthread_mutex_unlock(&gate->lock);
}

void fx_gate_wait(fx_gate *gate)
{
    pthread_mutex_lock(&gate->lock);
    while (!gate->is_open) {
        pthread_cond_wait(&gate->changed, &gate->lock);
    }
    pthread_mutex_unlock(&gate->lock);
}

void fx_gate_destroy(fx_gate *gate)
{
    pthread_cond_destroy(&gate->changed);
    pthread_mutex_destroy(&gate->lock);
}

int64_t fx_wall_ns(void)
{
#if defined(_WIN32)
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return ticks.QuadPart / rate.QuadPart * NS_PER_S + ticks.QuadPart % rate.QuadPart * NS_PER_S / rate.QuadPart;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * NS_PER_S + now.tv_nsec;
#endif
}

void fx_sleep_ms(int64_t milliseconds)
{
    const int64_t deadline = fx_wall_ns() + milliseconds * NS_PER_MS;
    for (int64_t left; (left = deadline - fx_wall_ns()) > 0;) {
#if defined(_WIN32)
        Sleep((DWORD)((left + NS_PER_MS - 1) / NS_PER_MS));
#else
        const struct timespec pause = {.tv_sec = (time_t)(left / NS_PER_S), .tv_nsec = (long)(left % NS_PER_S)};
        nanosleep(&pause, NULL);
#endif
    }
}
