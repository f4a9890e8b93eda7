#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "caller.h"

#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>

#if !defined(_WIN32)
#include <sys/resource.h>
#include <sys/time.h>
#endif
#if defined(__linux__)
#include <sched.h>
#include <stdio_ext.h>
#include <sys/prctl.h>
#elif defined(__APPLE__)
#include <xlocale.h>
#endif

#include "circumstances/locales.h"
#include "scripted/watched.h"

/* Each aspect of the state is read into a hash. */
FX_HOT static uint64_t with_bytes(uint64_t hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const unsigned char *)data)[i]) * UINT64_C(0x100000001B3) + 1;
    }
    return hash;
}

static uint64_t with_number(uint64_t hash, uint64_t number)
{
    return with_bytes(hash, &number, sizeof number);
}

static uint64_t with_text(uint64_t hash, const char *text)
{
    return text == NULL ? hash : with_bytes(hash, text, strlen(text) + 1);
}

static uint64_t read_process_locale(void)
{
    return with_text(0, setlocale(LC_ALL, NULL));
}

static uint64_t read_working_folder(void)
{
    char path[4096];
    return with_text(0, getcwd(path, sizeof path));
}

static uint64_t read_file_mask(void)
{
    const uint64_t mask = (uint64_t)umask(0);
    umask((mode_t)mask);
    return mask;
}

/* Without fegetround, which would need another library. */
static uint64_t read_rounding(void)
{
    volatile double one = 1, ten = 10;
    const volatile double tenths[] = {one / ten, -one / ten};
    const double kept[] = {tenths[0], tenths[1]};
    uint16_t x87_control = 0;
#if defined(__x86_64__) || defined(__i386__)
    __asm__ volatile("fnstcw %0" : "=m"(x87_control));
#endif
    return with_bytes(x87_control, kept, sizeof kept);
}

/* A library may raise a flag by its own arithmetic, but not lower the caller's. Only SSE tells without libm. */
static uint64_t read_floating_point(void)
{
#if defined(__SSE2_MATH__)
    enum { ALL_FLAGS = 0x3F, FLAGS_OF_C = 0x3D };
    const unsigned found = __builtin_ia32_stmxcsr();
    static bool are_raised;
    __builtin_ia32_ldmxcsr(found | FLAGS_OF_C);
    const unsigned state = are_raised ? found : __builtin_ia32_stmxcsr();
    are_raised = true;
    return state & (~(unsigned)ALL_FLAGS | FLAGS_OF_C);
#else
    return 0;
#endif
}

static uint64_t read_streams(void)
{
    FILE *const streams[] = {stdin, stdout, stderr};
    uint64_t hash = 0;
    for (int descriptor = 0; descriptor < 3; descriptor++) {
        FILE *stream = streams[descriptor];
        struct stat file = {0};
        hash = with_number(hash, (uint64_t)fstat(descriptor, &file));
        hash = with_number(with_number(hash, file.st_dev), file.st_ino);
        hash = with_number(with_number(hash, (uintptr_t)stream), (uint64_t)fileno(stream));
#if !defined(_WIN32)
        hash = with_number(with_number(hash, (uint64_t)fcntl(descriptor, F_GETFL)), (uint64_t)fcntl(descriptor, F_GETFD));
        hash = with_number(with_number(hash, fwide(stream, 0) > 0), ferror(stream) != 0);
#endif
    }
#if defined(__linux__)
    hash = with_number(with_number(hash, __fbufsize(stdout)), __flbf(stdout) != 0);
    hash = with_number(with_number(hash, __fbufsize(stderr) > 1), __flbf(stderr) != 0);
#endif
    return hash;
}

/* The caller is always halfway through a string. */
static uint64_t read_strtok(void)
{
    static char words[4];
    const bool is_intact = words[0] == '\0' || strtok(NULL, " ") == words + 2;
    strtok(strcpy(words, "a b"), " ");
    return is_intact;
}

/* A library may draw numbers, but a new seed leaves the caller's sequence. */
static uint64_t read_rand(void)
{
    enum { SEED = 20011, MOST_DRAWN = 1 << 20 };
    static bool is_seeded;
    bool is_in_sequence = !is_seeded;
    const int first = rand(), second = rand();
    srand(SEED);
    for (int drawn = 0, earlier = rand(); drawn < MOST_DRAWN && !is_in_sequence; drawn++) {
        const int next = rand();
        is_in_sequence = earlier == first && next == second;
        earlier = next;
    }
    srand(SEED);
    is_seeded = true;
    return is_in_sequence;
}

static void callers_handler(int number)
{
    (void)number;
}

#if defined(_WIN32)

static const int handled_signals[] = {SIGINT, SIGTERM, SIGFPE};

static void customise_state(bool is_inverted)
{
    (void)is_inverted;
    for (size_t i = 0; i < sizeof handled_signals / sizeof *handled_signals; i++) {
        signal(handled_signals[i], callers_handler);
    }
}

static uint64_t read_handlers(void)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof handled_signals / sizeof *handled_signals; i++) {
        hash = with_number(hash, (uintptr_t)signal(handled_signals[i], callers_handler));
    }
    return hash;
}

#else

enum { SIGNAL_LIMIT = 65, TIMER_SECONDS = 100000 };
static const int interval_timers[] = {ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF};
extern char **environ;

static bool is_fault(int number)
{
    return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL || number == SIGABRT ||
           number == SIGTRAP || number == SIGSYS;
}

/* Some are left at their default, which a library must not replace either. */
static void customise_signals(bool is_inverted)
{
    enum { CLASSIC_SIGNALS = 32 };
    sigset_t blocked;
    sigemptyset(&blocked);
    for (int number = 1; number < CLASSIC_SIGNALS; number++) {
        const bool is_handled = number == SIGALRM || number == SIGVTALRM || number == SIGPROF || number == SIGPIPE ||
                                number == SIGINT || number == SIGUSR1 || number == SIGCHLD;
        struct sigaction action = {.sa_handler = is_handled != is_inverted ? callers_handler : SIG_DFL, .sa_flags = SA_RESTART};
        sigemptyset(&action.sa_mask);
        sigaddset(&action.sa_mask, SIGHUP);
        if (is_fault(number) || number == SIGKILL || number == SIGSTOP) {
            continue;
        }
        sigaction(number, &action, NULL);
        if ((number == SIGUSR2 || number == SIGVTALRM) != is_inverted) {
            sigaddset(&blocked, number);
        }
    }
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
}

static bool belongs_to_the_library(int number)
{
#define IS_LISTED(name) (number == name && fx_param_lists("own_signals", #name))
    return IS_LISTED(SIGINT) || IS_LISTED(SIGTERM) || IS_LISTED(SIGUSR1) || IS_LISTED(SIGUSR2) || IS_LISTED(SIGPROF) ||
           IS_LISTED(SIGALRM) || IS_LISTED(SIGPIPE) || (is_fault(number) && fx_param_lists("own_signals", "faults"));
#undef IS_LISTED
}

static void customise_cores(bool keeps_to_one)
{
#if defined(__linux__)
    static cpu_set_t allowed;
    if (CPU_COUNT(&allowed) == 0) {
        sched_getaffinity(0, sizeof allowed, &allowed);
    }
    cpu_set_t chosen = allowed;
    for (int core = 0; keeps_to_one && CPU_COUNT(&chosen) > 1; core++) {
        CPU_CLR(core, &chosen);
    }
    sched_setaffinity(0, sizeof chosen, &chosen);
#else
    (void)keeps_to_one;
#endif
}

static void customise_rounding(bool goes_upward)
{
#if defined(__x86_64__) || defined(__i386__)
    enum { X87_ROUNDING = 0xC00, X87_UPWARD = 0x800 };
    uint16_t control;
    __asm__ volatile("fnstcw %0" : "=m"(control));
    control = (uint16_t)((control & ~X87_ROUNDING) | (goes_upward ? X87_UPWARD : 0));
    __asm__ volatile("fldcw %0" : : "m"(control));
#endif
#if defined(__SSE2_MATH__)
    enum { SSE_ROUNDING = 0x6000, SSE_UPWARD = 0x4000 };
    __builtin_ia32_ldmxcsr((__builtin_ia32_stmxcsr() & ~(unsigned)SSE_ROUNDING) | (goes_upward ? SSE_UPWARD : 0));
#endif
    (void)goes_upward;
}

/* A library that sets the default, and leaves it so, shows only against something else. */
static void customise_thread(bool is_inverted)
{
    static char signal_stack[1 << 16];
    /* A sanitizer releases the stack that it finds when a thread ends. */
    if (!fx_under_sanitizer()) {
        const stack_t stack = {.ss_sp = signal_stack, .ss_size = sizeof signal_stack, .ss_flags = is_inverted ? SS_DISABLE : 0};
        sigaltstack(&stack, NULL);
    }
#if defined(__linux__)
    prctl(PR_SET_TIMERSLACK, is_inverted ? 0UL : 40000UL);
#endif
    if (fx_param_or("rounds_upward", false)) {
        customise_rounding(!is_inverted);
    }
}

static void customise_state(bool is_inverted)
{
    const time_t seconds = is_inverted ? 0 : TIMER_SECONDS;
    for (size_t i = 0; i < sizeof interval_timers / sizeof *interval_timers; i++) {
        setitimer(interval_timers[i], &(struct itimerval){{seconds, 0}, {seconds, 0}}, NULL);
    }
    customise_signals(is_inverted);
    customise_cores(is_inverted);
    customise_thread(is_inverted);
    pthread_setcancelstate(is_inverted ? PTHREAD_CANCEL_DISABLE : PTHREAD_CANCEL_ENABLE, &(int){0});
    fflush(stdout);
    clearerr(stdout);
    if (is_inverted) {
        getc(stdout); /* Sets the error indicator, as a failed write of the caller's would have. */
    }
}

static uint64_t read_handlers(void)
{
    uint64_t hash = 0;
    for (int number = 1; number < SIGNAL_LIMIT; number++) {
        struct sigaction action = {.sa_flags = 0};
        if (belongs_to_the_library(number)) {
            continue;
        }
        sigaction(number, NULL, &action);
        /* The flags mean nothing without a handler, and restoring a default may change them. */
        const int flags = action.sa_handler == SIG_DFL ? 0 : action.sa_flags & (SA_RESTART | SA_SIGINFO | SA_RESETHAND);
        hash = with_number(with_number(hash, (uintptr_t)action.sa_handler), (uint64_t)flags);
        hash = with_number(hash, action.sa_handler != SIG_DFL && sigismember(&action.sa_mask, SIGHUP) == 1);
    }
    return hash;
}

static uint64_t read_mask(void)
{
    sigset_t mask;
    uint64_t blocked = 0;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    for (int number = 1; number < SIGNAL_LIMIT; number++) {
        blocked = blocked << 1 | (sigismember(&mask, number) == 1);
    }
    return blocked;
}

static uint64_t read_timers(void)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof interval_timers / sizeof *interval_timers; i++) {
        struct itimerval timer = {{0, 0}, {0, 0}};
        getitimer(interval_timers[i], &timer);
        hash = with_number(hash, (uint64_t)timer.it_interval.tv_sec);
        hash = with_number(hash, timer.it_value.tv_sec == 0 && timer.it_value.tv_usec == 0);
        hash = with_number(hash, labs((long)timer.it_value.tv_sec - TIMER_SECONDS) < TIMER_SECONDS / 10);
    }
    return hash;
}

static uint64_t read_thread_locale(void)
{
    return (uintptr_t)uselocale((locale_t)0);
}

static uint64_t read_environment(void)
{
    uint64_t sum = 0;
    for (char **variable = environ; variable != NULL && *variable != NULL; variable++) {
        sum += with_text(0, *variable);
    }
    return sum;
}

static uint64_t read_limits(void)
{
    static const int limited[] = {RLIMIT_NOFILE, RLIMIT_STACK, RLIMIT_CORE, RLIMIT_CPU, RLIMIT_DATA, RLIMIT_FSIZE};
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof limited / sizeof *limited; i++) {
        struct rlimit limit = {0, 0};
        getrlimit(limited[i], &limit);
        hash = with_number(hash, limit.rlim_cur);
    }
    return hash;
}

static uint64_t read_priority(void)
{
    return (uint64_t)getpriority(PRIO_PROCESS, 0);
}

static uint64_t read_signal_stack(void)
{
    stack_t stack = {0};
    sigaltstack(NULL, &stack);
    return stack.ss_flags & SS_DISABLE ? 0 : (uintptr_t)stack.ss_sp;
}

/* As with rand, a library may draw numbers. */
static uint64_t read_drand48(void)
{
    enum { MOST_DRAWN = 1 << 20 };
    static bool is_seeded;
    unsigned short seed[3] = {20011, 7, 1}, found[3];
    memcpy(found, seed48(seed), sizeof found);
    for (int drawn = 0; is_seeded && memcmp(seed, found, sizeof seed) != 0; drawn++) {
        if (drawn == MOST_DRAWN) {
            return false;
        }
        nrand48(seed);
    }
    is_seeded = true;
    return true;
}

static uint64_t read_cancellation(void)
{
    int state, unused;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    pthread_setcancelstate(state, &unused);
    return (uint64_t)state;
}

#endif

#if defined(__linux__)

static uint64_t read_affinity(void)
{
    cpu_set_t cores;
    CPU_ZERO(&cores);
    sched_getaffinity(0, sizeof cores, &cores);
    return with_bytes(0, &cores, sizeof cores);
}

static uint64_t read_scheduling(void)
{
    return with_number(with_number(0, (uint64_t)sched_getscheduler(0)), (uint64_t)prctl(PR_GET_TIMERSLACK));
}

static uint64_t read_thread_name(void)
{
    char name[17] = "";
    prctl(PR_GET_NAME, name);
    return with_text(0, name);
}

#endif

static struct {
    const char *name;
    uint64_t (*read)(void);
    uint64_t noted;
} aspects[] = {
    {"the process's locale", read_process_locale, 0},
    {"a signal handler", read_handlers, 0},
    {"the working directory", read_working_folder, 0},
    {"the file creation mask", read_file_mask, 0},
    {"the rounding mode", read_rounding, 0},
    {"a floating-point flag or trap", read_floating_point, 0},
    {"a standard stream", read_streams, 0},
    {"the position of strtok", read_strtok, 0},
    {"the seed of rand", read_rand, 0},
#if !defined(_WIN32)
    {"the thread's locale", read_thread_locale, 0},
    {"the signal mask", read_mask, 0},
    {"an interval timer", read_timers, 0},
    {"the environment", read_environment, 0},
    {"a resource limit", read_limits, 0},
    {"the scheduling priority", read_priority, 0},
    {"the stack for signal handlers", read_signal_stack, 0},
    {"the seed of drand48", read_drand48, 0},
    {"whether the thread can be cancelled", read_cancellation, 0},
#endif
#if defined(__linux__)
    {"the cores that the thread may run on", read_affinity, 0},
    {"the scheduling policy or the slack of timers", read_scheduling, 0},
    {"the thread's name", read_thread_name, 0},
#endif
};
enum { ASPECT_COUNT = sizeof aspects / sizeof *aspects };
static pthread_t watched_thread;

static bool state_is_inverted;

static void enter_state(bool is_inverted)
{
    state_is_inverted = is_inverted;
    customise_state(is_inverted);
    umask(is_inverted ? 0 : 027);
    for (size_t i = 0; i < ASPECT_COUNT; i++) {
        aspects[i].noted = aspects[i].read();
    }
}

void fx_invert_callers_state(bool is_inverted)
{
    if (pthread_equal(pthread_self(), watched_thread) && is_inverted != state_is_inverted) {
        enter_state(is_inverted);
    }
}

void fx_watch_callers_state(void)
{
    /* Otherwise the first output would choose the buffering. */
    static char buffer[5000];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    fx_enter_process_locale(FX_FRENCH);
    fx_enter_thread_locale(FX_TURKISH);
    watched_thread = pthread_self();
    enter_state(false);
}

const char *fx_callers_state_change(void)
{
    for (size_t i = 0; i < ASPECT_COUNT && pthread_equal(pthread_self(), watched_thread); i++) {
        if (aspects[i].read() != aspects[i].noted) {
            return aspects[i].name;
        }
    }
    return NULL;
}
