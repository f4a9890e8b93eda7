/* Signals and fork. */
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

void fx_in_forked_child(void (*body)(void))
{
    (void)body;
    fx_skip("Windows has no fork");
}

#else

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#if defined(__linux__)
#include <sys/prctl.h>
#include <sys/syscall.h>
#endif

#include "fx_internal.h"
#include "ledger/holdings.h"
#include "scripted/watched.h"

/* The signals stop after that many volleys, so that a call which starts over at each one comes to an end. */
enum { PROFILER_SIGNAL = SIGPROF, MOST_VOLLEYS = 1500, NAPS_FOR_THREADS_TO_END = 100 };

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

static _Noreturn void end_as(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (WIFSIGNALED(status)) {
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
    }
    _Exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
}

void fx_in_forked_child(void (*body)(void))
{
    for (int naps = 0; fx_thread_count() > 1; naps++) {
        if (naps == NAPS_FOR_THREADS_TO_END) {
            fx_skip("the process has helper threads, and POSIX lets the child of such a process call no library");
        }
        nap_a_millisecond();
    }
    fflush(NULL);
    const pid_t child = fork();
    if (child < 0) {
        fx_inconclusive("the system refused a child process");
    }
    if (child > 0) {
        fx_excuse_leaks(); /* The child releases what is alive. */
        end_as(child);
    }
#if defined(__linux__)
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    fx_adopt_channel();
    body();
}

#endif
