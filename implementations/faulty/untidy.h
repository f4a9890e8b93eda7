/* What a call may leave behind or disturb, for a wrapper of any API. The setting `deed` chooses it. */
#ifndef TICKPROOF_UNTIDY_H
#define TICKPROOF_UNTIDY_H

#include "fault.h"

#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#if defined(__linux__)
#include <sys/prctl.h>
#endif

enum { UNTIDY_MAPPING = 64 << 10, UNTIDY_POOL = 200, UNTIDY_STACK = 256 << 10 };

static inline void *wait_for_ever(void *unused)
{
    for (;;) {
        pause();
    }
    return unused;
}

static inline void *new_mapping(void)
{
    return mmap(NULL, UNTIDY_MAPPING, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
}

static inline void start_idle_thread(void)
{
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, UNTIDY_STACK);
    pthread_create(&thread, &attributes, wait_for_ever, NULL);
    pthread_attr_destroy(&attributes);
}

static inline void make_kernel_timer(void)
{
#if defined(__linux__)
    timer_t timer;
    timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_NONE}, &timer);
#endif
}

static inline void block_a_signal(sigset_t *earlier)
{
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGPROF);
    pthread_sigmask(SIG_BLOCK, &blocked, earlier);
}

/* Without feclearexcept, which would need another library. */
static inline void clear_floating_point_flags(void)
{
#if defined(__SSE2_MATH__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() & ~0x5u); /* Those of a division by zero. */
#endif
}

static inline void round_to_nearest(void)
{
#if defined(__SSE2_MATH__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() & ~0x6000u);
#endif
}

static inline void start_helpers(void)
{
    start_idle_thread();
    make_kernel_timer();
    open(".", O_RDONLY | O_CLOEXEC);
}

/* The legal twin of every other deed: it holds a bounded amount of each thing, and puts back what it borrows. */
static inline void be_tidy(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static unsigned calls;
    sigset_t mask;
    pthread_once(&once, start_helpers);
    if (calls < UNTIDY_POOL && __sync_fetch_and_add(&calls, 1) < UNTIDY_POOL) {
        new_mapping();
        block_a_signal(&mask);
        uselocale(uselocale(LC_GLOBAL_LOCALE));
        pthread_sigmask(SIG_SETMASK, &mask, NULL);
    }
}

static inline void be_untidy(void)
{
    static const char *known_deed;
    static void *volatile lost;
    const char *deed = known_deed != NULL ? known_deed : (known_deed = FAULT_TEXT("deed"));
    pthread_key_t key;
    if (deed[0] == '\0') {
        return;
    } else if (strcmp(deed, "nothing") == 0) {
        be_tidy();
    } else if (strcmp(deed, "block") == 0) {
        lost = malloc(1);
        (void)lost;
    } else if (strcmp(deed, "mapping") == 0) {
        new_mapping();
    } else if (strcmp(deed, "descriptor") == 0) {
        open(".", O_RDONLY);
    } else if (strcmp(deed, "thread") == 0) {
        start_idle_thread();
    } else if (strcmp(deed, "kernel_timer") == 0) {
        make_kernel_timer();
    } else if (strcmp(deed, "thread_key") == 0) {
        pthread_key_create(&key, NULL);
    } else if (strcmp(deed, "process_locale") == 0) {
        setlocale(LC_NUMERIC, "C");
    } else if (strcmp(deed, "thread_locale") == 0) {
        uselocale(LC_GLOBAL_LOCALE);
    } else if (strcmp(deed, "signal_handler") == 0) {
        signal(SIGPIPE, SIG_IGN);
    } else if (strcmp(deed, "signal_mask") == 0) {
        block_a_signal(NULL);
    } else if (strcmp(deed, "blocked_signals") == 0) {
        sigset_t profiler;
        sigemptyset(&profiler);
        sigaddset(&profiler, SIGPROF);
        pthread_sigmask(SIG_UNBLOCK, &profiler, NULL);
    } else if (strcmp(deed, "error_indicator") == 0) {
        clearerr(stdout);
    } else if (strcmp(deed, "alarm") == 0) {
        alarm(0);
    } else if (strcmp(deed, "working_directory") == 0) {
        (void)!chdir("..");
    } else if (strcmp(deed, "buffering") == 0) {
        setvbuf(stdout, NULL, _IONBF, 0);
    } else if (strcmp(deed, "standard_input") == 0) {
        close(STDIN_FILENO);
    } else if (strcmp(deed, "strtok") == 0) {
        static char line[] = "one";
        strtok(line, " ");
    } else if (strcmp(deed, "seed") == 0) {
        srand(1);
    } else if (strcmp(deed, "cancellation") == 0) {
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &(int){0});
    } else if (strcmp(deed, "floating_point_flags") == 0) {
        clear_floating_point_flags();
    } else if (strcmp(deed, "rounding") == 0) {
        round_to_nearest();
    } else if (strcmp(deed, "drand48_seed") == 0) {
        srand48(1);
    } else if (strcmp(deed, "signal_stack") == 0) {
        static char stack[UNTIDY_STACK];
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    } else if (strcmp(deed, "error_buffering") == 0) {
        setvbuf(stderr, NULL, _IOLBF, 0);
#if defined(__linux__)
    } else if (strcmp(deed, "timer_slack") == 0) {
        prctl(PR_SET_TIMERSLACK, 1);
#endif
    } else {
        abort();
    }
}

#endif
