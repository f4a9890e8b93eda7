/* Threads, gates and elapsed time, for fixtures that must not depend on the library for them. */
#ifndef TICKPROOF_FX_THREAD_H
#define TICKPROOF_FX_THREAD_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    pthread_t handle;
    void (*body)(void *);
    void *argument;
} fx_thread;

/* `thread` must stay where it is until it is joined. */
void fx_thread_start(fx_thread *thread, void (*body)(void *), void *argument);
void fx_thread_join(fx_thread *thread);

/* Blocks waiters until it is opened, and then stays open. */
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool is_open;
} fx_gate;

#define FX_GATE_INIT {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, false}
void fx_gate_open(fx_gate *gate);
void fx_gate_wait(fx_gate *gate);
/* Only a fixture that keeps a ledger needs this: on some systems a gate holds handles. */
void fx_gate_destroy(fx_gate *gate);

/* The operating system's monotonic clock. */
int64_t fx_wall_ns(void);
/* Sleeps at least this long by fx_wall_ns. */
void fx_sleep_ms(int64_t milliseconds);

#endif
