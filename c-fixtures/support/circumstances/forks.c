/* Circumstances on either side of a fork. */
#include "kinds.h"

#if defined(_WIN32)

void fx_in_forked_child(void (*body)(void))
{
    (void)body;
    fx_skip("Windows has no fork");
}

void fx_after_child(void (*body)(void))
{
    fx_in_forked_child(body);
}

void fx_after_busy_forks(void (*body)(void))
{
    fx_in_forked_child(body);
}

#else

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#if defined(__linux__)
#include <sys/prctl.h>
#endif

#include "fx_atomic.h"
#include "fx_internal.h"
#include "ledger/holdings.h"
#include "scripted/watched.h"

enum { NAPS_FOR_THREADS_TO_END = 100, BUSY_FORKS = 60, HALT_NS = 1000000, CHILD_TICKS = 100, CHILD_TICK_US = 10000 };

static void require_one_thread(void)
{
    for (int naps = 0; fx_thread_count() > 1; naps++) {
        if (naps == NAPS_FOR_THREADS_TO_END) {
            fx_skip("the process has helper threads, and POSIX lets the child of such a process call no library");
        }
        /* Not fx_sleep_ms: the clock may be scripted. */
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
}

static pid_t start_child(void)
{
    fflush(NULL);
    const pid_t child = fork();
    if (child < 0) {
        fx_inconclusive("the system refused a child process");
    }
#if defined(__linux__)
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    }
#endif
    return child;
}

static int status_of(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

void fx_in_forked_child(void (*body)(void))
{
    require_one_thread();
    const pid_t child = start_child();
    if (child == 0) {
        fx_adopt_channel();
        body();
        return;
    }
    fx_excuse_leaks(); /* The child releases what is alive. */
    const int status = status_of(child);
    if (WIFSIGNALED(status)) {
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
    }
    _Exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
}

/* The child's complaints go to stderr. */
static void run_in_child(void (*work)(void))
{
    const pid_t child = start_child();
    if (child == 0) {
        fx_living.observes_wrong_answers = false;
        fx_excuse_leaks();
        work();
        _Exit(EXIT_SUCCESS);
    }
    const int status = status_of(child);
    fx_demand(NULL, !WIFSIGNALED(status) || WTERMSIG(status) != SIGALRM, "a forked child hung");
    fx_demand(NULL, status == 0, "a forked child failed");
}

static fx_life **inherited;

static void finish_inherited(void)
{
    for (size_t i = 0; i < fx_routine_count(); i++) {
        fx_finish_life(inherited[i]);
    }
    free(inherited);
    fx_live_each();
}

void fx_after_child(void (*body)(void))
{
    inherited = calloc(fx_routine_count(), sizeof *inherited);
    if (inherited == NULL) {
        fx_inconclusive("the system refused memory");
    }
    for (size_t i = 0; i < fx_routine_count(); i++) {
        inherited[i] = fx_start_life(fx_routine_at(i));
    }
    require_one_thread();
    run_in_child(finish_inherited);
    finish_inherited();
    body();
}

static fx_atomic forks_are_over, rivals_lives, halts, children;

/* Left to itself, the rival would be waiting for the allocator at every fork. It halts only briefly, since it may hold
 * a lock that fork takes. */
static void halt_anywhere(int number)
{
    (void)number;
    fx_atomic_add(&halts, 1);
    nanosleep(&(struct timespec){.tv_nsec = HALT_NS}, NULL);
}

static void await_change(fx_atomic *counter, size_t from)
{
    while (fx_atomic_get(counter) == from) {
        nanosleep(&(struct timespec){.tv_nsec = HALT_NS / 50}, NULL);
    }
}

static void live_during_forks(void *unused)
{
    (void)unused;
    while (!fx_atomic_get(&forks_are_over)) {
        fx_live_each();
        fx_atomic_add(&rivals_lives, 1);
        /* Until this halt's child has ended, more lives would meet no fork. */
        const size_t ended = fx_atomic_get(&children);
        if (fx_atomic_get(&halts) > ended) {
            await_change(&children, ended);
        }
    }
    fx_leave_thread();
}

/* Ticks merge while the child is kept from running, so a busy machine uses up no patience. */
static void count_tick(int number)
{
    static volatile sig_atomic_t ticks;
    if (++ticks == CHILD_TICKS) {
        signal(number, SIG_DFL);
    }
}

static void live_or_time_out(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_tick, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, CHILD_TICK_US}, {0, CHILD_TICK_US}}, NULL);
    fx_live_each();
}

void fx_after_busy_forks(void (*body)(void))
{
    fx_thread rival;
    if (fx_under_sanitizer() || fx_under_valgrind()) {
        fx_skip("a memory checker has locks of its own, and runs one thread at a time");
    }
    fx_live_each();
    require_one_thread();
    fx_thread_start(&rival, live_during_forks, NULL);
    sigaction(SIGUSR2, &(struct sigaction){.sa_handler = halt_anywhere, .sa_flags = SA_RESTART}, NULL);
    for (size_t i = 0; i < BUSY_FORKS; i++) {
        await_change(&rivals_lives, fx_atomic_get(&rivals_lives));
        pthread_kill(rival.handle, SIGUSR2);
        await_change(&halts, i);
        run_in_child(live_or_time_out);
        fx_atomic_add(&children, 1);
    }
    fx_atomic_set(&forks_are_over, 1);
    fx_thread_join(&rival);
    body();
}

#endif
