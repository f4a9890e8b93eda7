/* What one clock does as a child process starts, works, ends and is waited for. */
#include "clock_ids.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "common/cpu-time/work.h"

/* The caller works, and has no child. */
static void childless(const cpu_clock *clock)
{
    const int64_t before_ns = cpu_total_ns(clock);
    cpu_work(IN_USER_MODE, cpu_ticks_ns(3));
    /* Where there is fork, the program that this one replaced may have had children. */
    FX_INT("childrens_ns", cpu_total_ns(clock) - (HAS_FORK ? before_ns : 0));
}

#if HAS_FORK

typedef struct {
    int64_t first_ns, worked_ns;
} report;

typedef struct {
    pid_t id;
    report told;
    int from_child, to_child;
} child;

static pid_t fork_or_stop(void)
{
    const pid_t id = fork();
    if (id < 0 && (errno == EAGAIN || errno == ENOMEM)) {
        fx_gap("the system has no room for another process", "raise the limit on processes, or on memory");
    }
    if (id < 0) {
        fx_skip("this system has no fork");
    }
    return id;
}

static void wait_for(pid_t id)
{
    while (waitpid(id, NULL, 0) < 0 && errno == EINTR) {
    }
}

/* Whether it came whole. */
static bool receive(int pipe_end, void *data, size_t size)
{
    ssize_t count;
    while ((count = read(pipe_end, data, size)) < 0 && errno == EINTR) {
    }
    return count == (ssize_t)size;
}

static _Noreturn void be_child(const cpu_clock *clock, int64_t amount_ns, bool delegates, int to_parent, int from_parent)
{
    char nothing;
    cpu_reading first = {0};
    report told = {.first_ns = clock->read(&first) == 0 ? first.total_ns : -1};
    const pid_t grandchild = delegates ? fork() : -1;
    if (grandchild > 0) {
        wait_for(grandchild);
        _exit(0);
    }
    told.worked_ns = cpu_work(IN_USER_MODE, amount_ns);
    if (write(to_parent, &told, sizeof told) == sizeof told) {
        receive(from_parent, &nothing, 1);
    }
    _exit(0);
}

/* Returns once the child, or with `delegates` its own child, has worked and is blocked. */
static child start_child(const cpu_clock *clock, int64_t amount_ns, bool delegates)
{
    int up[2], down[2];
    if (pipe(up) != 0 || pipe(down) != 0) {
        fx_skip("this system has no pipes to a child");
    }
    child started = {.id = fork_or_stop(), .from_child = up[0], .to_child = down[1]};
    if (started.id == 0) {
        close(down[1]);
        be_child(clock, amount_ns, delegates, up[1], down[0]);
    }
    close(up[1]);
    close(down[0]);
    if (!receive(started.from_child, &started.told, sizeof started.told)) {
        FX_STRING("child", "died before it had worked");
        exit(fx_end());
    }
    return started;
}

/* Returns once it has ended, without waiting for it. */
static void release(const child *running)
{
    char nothing;
    close(running->to_child);
    receive(running->from_child, &nothing, 1);
    close(running->from_child);
    cpu_sleep_ticks(2);
}

static void finish(const child *running)
{
    release(running);
    wait_for(running->id);
}

static void life_of_a_child(const cpu_clock *clock, bool delegates)
{
    /* An emulator charges its translation to whoever first runs a path. */
    const child first = start_child(clock, 1, false);
    finish(&first);

    const int64_t start_ns = fx_wall_ns(), before_ns = cpu_total_ns(clock);
    const child running = start_child(clock, cpu_ticks_ns(8), delegates);
    release(&running);
    FX_INT("gained_before_the_wait_ns", cpu_total_ns(clock) - before_ns);
    wait_for(running.id);
    FX_INT("gained_ns", cpu_total_ns(clock) - before_ns);
    FX_INT("elapsed_ns", fx_wall_ns() - start_ns + cpu_wall_step_ns());
    FX_INT("worked_ns", running.told.worked_ns);
}

static void start_of_a_child(const cpu_clock *clock)
{
    if (clock->scope == OF_CHILDREN) {
        const child earlier = start_child(clock, cpu_ticks_ns(4), false);
        finish(&earlier);
    } else {
        cpu_work(IN_USER_MODE, cpu_ticks_ns(8));
    }
    FX_INT("parents_ns", cpu_total_ns(clock));
    const child running = start_child(clock, 1, false);
    finish(&running);
    FX_INT("childs_first_ns", running.told.first_ns);
}

static void clock_of_a_child(const cpu_clock *clock)
{
    clockid_t id;
    cpu_reading first = {0}, later = {0};
    const int64_t start_ns = fx_wall_ns();
    const child running = start_child(clock, cpu_ticks_ns(8), false);
    int error = posix_id_of_process(running.id, &id);
    if (error == EPERM || error == ENOSYS) {
        finish(&running);
        fx_skip("this system keeps one process from another's clock");
    }
    error = error != 0 ? error : posix_read_id(id, &first);
    FX_INT("elapsed_ns", fx_wall_ns() - start_ns + cpu_wall_step_ns());
    cpu_work(IN_USER_MODE, cpu_ticks_ns(5));
    error = error != 0 ? error : posix_read_id(id, &later);
    finish(&running);
    FX_INT("error", error);
    FX_INT("worked_ns", running.told.worked_ns);
    FX_INT("reading_ns", first.total_ns);
    FX_INT("gained_while_blocked_ns", later.total_ns - first.total_ns);
}

static void clock_of_no_process(const cpu_clock *clock)
{
    clockid_t id;
    cpu_reading reading = {0};
    const child gone = start_child(clock, 1, false);
    finish(&gone);
    const int error = posix_id_of_process(gone.id, &id);
    FX_INT("status", error);
    FX_STRING("error", error == ESRCH ? "ESRCH" : strerror(error));
    FX_BOOL("can_be_read", error == 0 && posix_read_id(id, &reading) == 0);
}

static void with_fork(const cpu_clock *clock)
{
    /* If it was inherited as ignored, children would never be counted. */
    signal(SIGCHLD, SIG_DFL);
    if (fx_param_is("scenario", "child")) {
        life_of_a_child(clock, false);
    } else if (fx_param_is("scenario", "grandchild")) {
        life_of_a_child(clock, true);
    } else if (fx_param_is("scenario", "start")) {
        start_of_a_child(clock);
    } else if (fx_param_is("scenario", "childs_clock")) {
        clock_of_a_child(clock);
    } else if (fx_param_is("scenario", "no_process")) {
        clock_of_no_process(clock);
    } else {
        fx_broken("there is no such scenario", fx_param_text("scenario"));
    }
}

#else

static void with_fork(const cpu_clock *clock)
{
    (void)clock;
    fx_skip("this system has no fork");
}

#endif

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    (fx_param_is("scenario", "childless") ? childless : with_fork)(cpu_chosen());
    return fx_end();
}
