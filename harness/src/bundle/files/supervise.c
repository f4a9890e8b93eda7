/* supervise SECONDS PREFIX COMMAND...
 * Runs the command with its output in PREFIX.out and PREFIX.err, and says in PREFIX.end how it ended.
 * A shell alone can neither keep a deadline nor tell a signal from an exit status. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SET_UP_ERROR = 2, NOT_STARTED = 127, INTERRUPTED = 130, MOST_FILE_BYTES = 256 << 20 };

static volatile pid_t child;
static volatile sig_atomic_t timed_out;

static void stop_child(int number)
{
    if (child > 0) {
        kill(-child, SIGKILL);
        kill(child, SIGKILL);
    }
    if (number != SIGALRM) {
        _exit(INTERRUPTED);
    }
    timed_out = 1;
}

static void demand(int holds, const char *what)
{
    if (!holds) {
        perror(what);
        exit(SET_UP_ERROR);
    }
}

static int create(const char *prefix, const char *suffix)
{
    char path[4096];
    snprintf(path, sizeof path, "%s.%s", prefix, suffix);
    const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    demand(file >= 0, path);
    return file;
}

static void become(char **command, int out, int err)
{
    const struct rlimit no_core = {0, 0}, bounded = {MOST_FILE_BYTES, MOST_FILE_BYTES};
    const int nothing = open("/dev/null", O_RDONLY);
    setpgid(0, 0);
    setrlimit(RLIMIT_CORE, &no_core);
    setrlimit(RLIMIT_FSIZE, &bounded);
    dup2(nothing, STDIN_FILENO);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    close(nothing);
    close(out);
    close(err);
    execvp(command[0], command);
    perror(command[0]);
    _exit(NOT_STARTED);
}

/* Systems number their signals differently. */
static const char *signal_name(int number)
{
#define NAME(signal) number == signal ? #signal:
    return NAME(SIGABRT) NAME(SIGALRM) NAME(SIGBUS) NAME(SIGFPE) NAME(SIGILL) NAME(SIGKILL) NAME(SIGPIPE) NAME(SIGSEGV)
        NAME(SIGSYS) NAME(SIGTERM) NAME(SIGTRAP) NAME(SIGUSR1) NAME(SIGUSR2) NAME(SIGXCPU) NAME(SIGXFSZ) "other";
}

static long long now_us(void)
{
    struct timeval now;
    gettimeofday(&now, NULL);
    return now.tv_sec * 1000000LL + now.tv_usec;
}

int main(int argc, char **argv)
{
    if (argc < 4 || atoi(argv[1]) <= 0) {
        fputs("usage: supervise SECONDS PREFIX COMMAND...\n", stderr);
        return SET_UP_ERROR;
    }
    const int seconds = atoi(argv[1]), out = create(argv[2], "out"), err = create(argv[2], "err");
    const long long start_us = now_us();
    child = fork();
    demand(child >= 0, "fork");
    if (child == 0) {
        become(argv + 3, out, err);
    }
    signal(SIGALRM, stop_child);
    signal(SIGHUP, stop_child);
    signal(SIGINT, stop_child);
    signal(SIGTERM, stop_child);
    alarm((unsigned)seconds);
    int status;
    while (waitpid(child, &status, 0) < 0) {
        demand(errno == EINTR, "waitpid");
    }
    alarm(0);
    kill(-child, SIGKILL);

    const long long elapsed_us = now_us() - start_us;
    FILE *end = fdopen(create(argv[2], "end"), "w");
    demand(end != NULL, argv[2]);
    if (timed_out) {
        fprintf(end, "timeout %d", seconds);
    } else if (WIFSIGNALED(status)) {
        fprintf(end, "%s %d", signal_name(WTERMSIG(status)), WTERMSIG(status));
    } else {
        fprintf(end, "exit %d", WEXITSTATUS(status));
    }
    fprintf(end, " %lld\n", elapsed_us > 0 ? elapsed_us : 0);
    demand(fclose(end) == 0, argv[2]);
    return 0;
}
