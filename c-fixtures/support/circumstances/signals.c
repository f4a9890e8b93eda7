/* The circumstance `signals`. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "fx_atomic.h"
#include "kinds.h"

static fx_atomic interruptions;

size_t fx_interruptions(void)
{
    return fx_atomic_get(&interruptions);
}

#if defined(_WIN32)

void fx_under_signals(void (*body)(void))
{
    (void)body;
    fx_skip("no signal interrupts a call on Windows");
}

#else

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#if defined(__linux__)
#include <sys/syscall.h>
#endif

/* The signals stop after that many volleys, so that a call which starts over at each one comes to an end. */
enum { PROFILER_SIGNAL = SIGPROF, MOST_VOLLEYS = 1500 };

static pthread_t interrupted_thread;
static fx_atomic signals_are_over;

/* Not fx_sleep_ms: the clock may be scripted. */
static void nap_a_millisecond(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

static void count_interruption(int number)
{
    (void)number;
    fx_atomic_add(&interruptions, pthread_equal(pthread_self(), interrupted_thread) != 0);
}

/* As a sampling profiler does, it interrupts every thread that it can find, the library's too. */
static void send_volleys(void *unused)
{
    (void)unused;
    sigset_t own;
    sigfillset(&own);
    pthread_sigmask(SIG_BLOCK, &own, NULL);
    DIR *threads = opendir("/proc/self/task");
    for (int volley = 0; volley < MOST_VOLLEYS && !fx_atomic_get(&signals_are_over); volley++) {
        if (threads == NULL) {
            pthread_kill(interrupted_thread, PROFILER_SIGNAL);
        }
#if defined(__linux__)
        for (const struct dirent *entry; threads != NULL && (entry = readdir(threads)) != NULL;) {
            if (entry->d_name[0] != '.') {
                syscall(SYS_tgkill, getpid(), atoi(entry->d_name), PROFILER_SIGNAL);
            }
        }
        if (threads != NULL) {
            rewinddir(threads);
        }
#endif
        nap_a_millisecond();
    }
    if (threads != NULL) {
        closedir(threads);
    }
}

void fx_under_signals(void (*body)(void))
{
    /* Without SA_RESTART. */
    const struct sigaction action = {.sa_handler = count_interruption};
    fx_thread sender;
    interrupted_thread = pthread_self();
    sigaction(PROFILER_SIGNAL, &action, NULL);
    fx_thread_start(&sender, send_volleys, NULL);
    body();
    fx_atomic_set(&signals_are_over, 1);
    fx_thread_join(&sender);
}

#endif
