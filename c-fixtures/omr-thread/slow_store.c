/* Holds up the store of a new thread's handle, to see whether the thread runs first. The handle lies on a
 * read-only page, and the handler of the fault waits. A library may block that signal or lose its helper
 * threads in a child process, so all this happens in one, and only a thread that is seen to run counts. */
#include <thread_api.h>

#include "scenario.h"

#if !defined(_WIN32)

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fx_atomic.h"
#include "scripted/watched.h"

enum { DELAY_MS = 40, PATIENCE_S = 5, RAN_FIRST = 42 };

static omrthread_t *handle;
static fx_atomic has_run;

static int J9THREAD_PROC note_running(void *unused)
{
    (void)unused;
    fx_atomic_set(&has_run, true);
    fx_sleep_ms(1000 * PATIENCE_S);
    return 0;
}

static void delay_the_store(int signal_number, siginfo_t *fault, void *context)
{
    (void)signal_number;
    (void)context;
    fx_sleep_ms(DELAY_MS);
    _exit((uintptr_t)fault->si_addr == (uintptr_t)handle && fx_atomic_get(&has_run) ? RAN_FIRST : 0);
}

static _Noreturn void create_in_child(void)
{
    const struct sigaction delay = {.sa_sigaction = delay_the_store, .sa_flags = SA_SIGINFO};
    handle = mmap(NULL, sizeof *handle, PROT_READ, MAP_PRIVATE | MAP_ANON, -1, 0);
    sigaction(SIGSEGV, &delay, NULL);
    sigaction(SIGBUS, &delay, NULL);
    alarm(PATIENCE_S);
    omrthread_attach(NULL);
    omrthread_attr_t attr = joinable_attributes(J9THREAD_CATEGORY_SYSTEM_THREAD);
    if (fx_param_is("call", "create")) {
        omrthread_create(handle, ROOMY_STACK, J9THREAD_PRIORITY_NORMAL, 0, note_running, NULL);
    } else {
        omrthread_create_ex(handle, &attr, 0, note_running, NULL);
    }
    _exit(0);
}

static bool runs_before_the_store(void)
{
    int status;
    if (fx_under_valgrind()) {
        fx_skip("Valgrind reports the thread that this case abandons");
    }
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        create_in_child();
    }
    if (child < 0 || waitpid(child, &status, 0) != child) {
        fx_inconclusive("the system refused a child process");
    }
    return WIFEXITED(status) && WEXITSTATUS(status) == RAN_FIRST;
}

#else

static bool runs_before_the_store(void)
{
    fx_skip("holding up a store takes fork and signals");
}

#endif

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    FX_BOOL("ran_before_the_store", runs_before_the_store());
    return fx_end();
}
