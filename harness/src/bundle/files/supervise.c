/* supervise SECONDS MIB FOLDER PREFIX COMMAND...
 * Runs the command with its output in PREFIX.out and PREFIX.err, and says in PREFIX.end how it ended.
 * A shell alone can neither keep limits nor tell a signal from an exit status. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SET_UP_ERROR = 2, NOT_STARTED = 127, INTERRUPTED = 130 };
/* The limits of a direct run (docs/limits.md). */
enum { MIB = 1 << 20, DISK_MIB = 256, LEAST_FILE_BYTES = 4096, KEPT_BYTES = 128 << 10, LONGEST_STRETCH = 10 };
/* After a gap that is longer than the longest, we were suspended. */
enum { POLL_MS = 20, SURVEY_US = 200000, LONGEST_GAP_US = 1000000 };

/* The start of a stream goes to the file at once, and its end when that is known. */
typedef struct {
    FILE *file;
    long long total;
    char last[KEPT_BYTES];
} capture;

static volatile pid_t child;
static struct pollfd pipes[2];
static capture captures[2];

static void kill_child(void)
{
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
}

static void interrupt(int number)
{
    (void)number;
    kill_child();
    _exit(INTERRUPTED);
}

static void demand(int holds, const char *what)
{
    if (!holds) {
        perror(what);
        exit(SET_UP_ERROR);
    }
}

static FILE *create(const char *prefix, const char *suffix)
{
    char path[4096];
    snprintf(path, sizeof path, "%s.%s", prefix, suffix);
    FILE *file = fopen(path, "w");
    demand(file != NULL, path);
    return file;
}

static void start(char **command)
{
    int ends[2][2];
    demand(pipe(ends[0]) == 0 && pipe(ends[1]) == 0 && (child = fork()) >= 0, "cannot start a process");
    for (int i = 0; i < 2; i++) {
        pipes[i] = (struct pollfd){.fd = ends[i][0], .events = POLLIN};
        if (child == 0) {
            dup2(ends[i][1], STDOUT_FILENO + i);
            close(ends[i][0]);
        }
        close(ends[i][1]);
    }
    if (child == 0) {
        const struct rlimit no_core = {0, 0};
        setpgid(0, 0);
        setrlimit(RLIMIT_CORE, &no_core);
        demand(freopen("/dev/null", "r", stdin) != NULL, "/dev/null");
        execvp(command[0], command);
        perror(command[0]);
        _exit(NOT_STARTED);
    }
}

/* Returns whether any pipe had something to report. */
static int read_ready(int timeout_ms)
{
    const int ready = poll(pipes, 2, timeout_ms) > 0;
    for (int i = 0; ready && i < 2; i++) {
        char chunk[1 << 15];
        capture *stream = &captures[i];
        const ssize_t length = pipes[i].revents != 0 ? read(pipes[i].fd, chunk, sizeof chunk) : -1;
        if (length == 0) {
            pipes[i].fd = -1;
        }
        for (ssize_t at = 0; at < length; at++, stream->total++) {
            if (stream->total < KEPT_BYTES) {
                putc(chunk[at], stream->file);
            }
            stream->last[stream->total % KEPT_BYTES] = chunk[at];
        }
    }
    return ready;
}

static void finish(capture *stream)
{
    const long long left_out = stream->total > 2 * KEPT_BYTES ? stream->total - 2 * KEPT_BYTES : 0;
    if (left_out > 0) {
        fprintf(stream->file, "\n[%lld bytes left out]\n", left_out);
    }
    for (long long at = KEPT_BYTES + left_out; at < stream->total; at++) {
        putc(stream->last[at % KEPT_BYTES], stream->file);
    }
    demand(fclose(stream->file) == 0, "cannot keep the output");
}

/* Of the child's group. All 0 where there is no /proc like Linux's. */
typedef struct {
    long long resident_bytes, processor_us;
    int wants_to_run;
} usage;

/* The fields of FOLDER/ENTRY/stat that follow the command's name. The state is the first. */
static const char *stat_fields(const char *folder, const struct dirent *entry)
{
    static char line[1024];
    snprintf(line, sizeof line, "%s/%s/stat", folder, entry->d_name);
    FILE *file = atoi(entry->d_name) > 0 ? fopen(line, "r") : NULL;
    if (file == NULL) {
        return "";
    }
    const char *name_end = fgets(line, sizeof line, file) != NULL ? strrchr(line, ')') : NULL;
    fclose(file);
    return name_end != NULL ? name_end + 2 : "";
}

static int wants_to_run(int process)
{
    char folder[64];
    int found = 0;
    snprintf(folder, sizeof folder, "/proc/%d/task", process);
    DIR *threads = opendir(folder);
    for (struct dirent *entry; threads != NULL && !found && (entry = readdir(threads)) != NULL;) {
        found = stat_fields(folder, entry)[0] == 'R';
    }
    if (threads != NULL) {
        closedir(threads);
    }
    return found;
}

static usage survey(void)
{
    static const char layout[] = "%*s %*s %lld %*s %*s %*s %*s %*s %*s %*s %*s %lld %lld %lld %lld"
                                 " %*s %*s %*s %*s %*s %*s %lld";
    usage total = {0, 0, 0};
    DIR *processes = opendir("/proc");
    for (struct dirent *entry; processes != NULL && (entry = readdir(processes)) != NULL;) {
        long long group, ticks[4], pages;
        if (sscanf(stat_fields("/proc", entry), layout, &group, ticks, ticks + 1, ticks + 2, ticks + 3, &pages) == 6 &&
            group == child) {
            total.resident_bytes += pages * sysconf(_SC_PAGESIZE);
            total.processor_us += (ticks[0] + ticks[1] + ticks[2] + ticks[3]) * 1000000 / sysconf(_SC_CLK_TCK);
            total.wants_to_run |= wants_to_run(atoi(entry->d_name));
        }
    }
    if (processes != NULL) {
        closedir(processes);
    }
    return total;
}

static long long disk_bytes(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0) {
        return 0;
    }
    long long total = status.st_blocks * 512LL > LEAST_FILE_BYTES ? status.st_blocks * 512LL : LEAST_FILE_BYTES;
    DIR *folder = S_ISDIR(status.st_mode) ? opendir(path) : NULL;
    for (struct dirent *entry; folder != NULL && total <= DISK_MIB * MIB && (entry = readdir(folder)) != NULL;) {
        char within[1024];
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            snprintf(within, sizeof within, "%s/%s", path, entry->d_name) < (int)sizeof within) {
            total += disk_bytes(within);
        }
    }
    if (folder != NULL) {
        closedir(folder);
    }
    return total;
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

typedef struct {
    const char *kind;
    long long number, elapsed_us;
} ending;

static ending watch(long long seconds, long long memory_mib, const char *folder)
{
    /* The child is starved while it is ready to run, and others have the processors. */
    long long elapsed_us = 0, last_survey_us = 0, starved_us = 0;
    usage used = {0, 0, 0};
    for (long long last_us = now_us();;) {
        /* The pipes close a moment before the exit status is there. */
        read_ready(pipes[0].fd < 0 && pipes[1].fd < 0 ? 1 : POLL_MS);
        const long long gap_us = now_us() - last_us;
        last_us += gap_us;
        elapsed_us += gap_us < 0 || gap_us > LONGEST_GAP_US ? POLL_MS * 1000 : gap_us;
        int status;
        const pid_t ended = waitpid(child, &status, WNOHANG);
        demand(ended >= 0 || errno == EINTR, "waitpid");
        const int surveys = elapsed_us - last_survey_us >= SURVEY_US;
        if (surveys) {
            const long long before_us = used.processor_us;
            used = survey();
            const long long given_us = used.processor_us > before_us ? used.processor_us - before_us : 0;
            const long long denied_us = elapsed_us - last_survey_us - given_us;
            starved_us += used.wants_to_run && denied_us > 0 ? denied_us : 0;
            last_survey_us = elapsed_us;
        }
        if ((ended > 0 || surveys) && disk_bytes(folder) > DISK_MIB * MIB) {
            return (ending){"disk", DISK_MIB, elapsed_us};
        } else if (ended > 0 && WIFSIGNALED(status)) {
            return (ending){signal_name(WTERMSIG(status)), WTERMSIG(status), elapsed_us};
        } else if (ended > 0) {
            return (ending){"exit", WEXITSTATUS(status), elapsed_us};
        } else if ((elapsed_us - starved_us) / 1000000 >= seconds || elapsed_us / LONGEST_STRETCH / 1000000 >= seconds) {
            return (ending){"timeout", seconds, elapsed_us};
        } else if (used.resident_bytes / MIB >= memory_mib) {
            return (ending){"memory", memory_mib, elapsed_us};
        }
    }
}

int main(int argc, char **argv)
{
    if (argc < 6 || atoll(argv[1]) <= 0 || atoll(argv[2]) <= 0) {
        fputs("usage: supervise SECONDS MIB FOLDER PREFIX COMMAND...\n", stderr);
        return SET_UP_ERROR;
    }
    const char *prefix = argv[4];
    start(argv + 5);
    const int interrupts[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < sizeof interrupts / sizeof *interrupts; i++) {
        /* What nohup had ignored stays so. */
        if (signal(interrupts[i], SIG_IGN) != SIG_IGN) {
            signal(interrupts[i], interrupt);
        }
    }
    atexit(kill_child);
    captures[0].file = create(prefix, "out");
    captures[1].file = create(prefix, "err");
    const ending end = watch(atoll(argv[1]), atoll(argv[2]), argv[3]);
    kill_child();
    waitpid(child, NULL, 0);
    /* Bounded, because a child that escaped the group may write for ever. */
    for (int round = 0; round < 256 && read_ready(0); round++) {
    }
    finish(&captures[0]);
    finish(&captures[1]);

    FILE *file = create(prefix, "end");
    fprintf(file, "%s %lld %lld\n", end.kind, end.number, end.elapsed_us);
    demand(fclose(file) == 0, prefix);
    return 0;
}
