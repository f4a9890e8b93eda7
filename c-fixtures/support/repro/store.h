/* For a reproducer that holds a whole fixture: runs it in a process of its own, and reads back what it observed. */
#include "helpers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#if defined(_WIN32)
#include <process.h>
#else
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

/* `kind` is the first field of its line, and a list's `size` is its length. */
struct seen {
    char path[256];
    const char *kind, *text;
    size_t size;
};

static struct seen *all_seen;
static size_t seen_count;

static _Noreturn void cannot_tell(const char *reason)
{
    printf("cannot tell: %s\n", reason);
    exit(2);
}

static void save(const char *path, const char *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    if (file == NULL || fwrite(data, 1, size, file) != size || fclose(file) != 0) cannot_tell("this folder cannot be written");
}

static struct seen *find_seen(const char *path)
{
    for (size_t i = seen_count; i-- > 0;) {
        if (strcmp(all_seen[i].path, path) == 0) return &all_seen[i];
    }
    return NULL;
}

/* Undoes %XX in place, and returns the size. */
static size_t decode_in_place(char *text)
{
    size_t size = 0;
    for (const char *next = text; *next != '\0';) {
        const int is_escape = next[0] == '%' && next[1] != '\0' && next[2] != '\0';
        const char byte = is_escape ? (char)strtol((char[]){next[1], next[2], '\0'}, NULL, 16) : next[0];
        next += is_escape ? 3 : 1;
        text[size++] = byte;
    }
    text[size] = '\0';
    return size;
}

static double real_of(const char *bits)
{
    const unsigned long long word = strtoull(bits, NULL, 16);
    double real;
    return memcpy(&real, &word, sizeof real), real;
}

/* `within` is the path of the open record, with a dot. */
static void keep_seen(const char *kind, const char *name, char *text, char *within)
{
    struct seen *next = &all_seen[seen_count];
    const int length = snprintf(next->path, sizeof next->path - 24, "%s%s", within, name);
    if (length >= (int)sizeof next->path - 24) cannot_tell("an observation has too long a name");
    struct seen *list = find_seen(next->path);
    if (list != NULL && strcmp(kind, "list") == 0) return;
    if (list != NULL) sprintf(next->path + length, "[%lu]", (unsigned long)list->size++);
    next->kind = kind, next->text = text, next->size = decode_in_place(text);
    seen_count++;
    if (strcmp(kind, "open") == 0) {
        sprintf(within, "%s.", next->path);
    } else if (seen_count <= 60 && strcmp(kind, "real") == 0) {
        printf("seen  %s = %.15g\n", next->path, real_of(text));
    } else if (seen_count <= 60 && strcmp(kind, "list") != 0) {
        printf("seen  %s = %.200s\n", next->path, strcmp(kind, "none") == 0 ? "none" : text);
    }
}

/* Each line has a kind, a name, a position and a value, with tabs between. Returns whether the calls came to an end. */
static int read_seen(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (file == NULL) return 0;
    const size_t size = (fseek(file, 0, SEEK_END), (size_t)ftell(file));
    char *lines = calloc(size + 1, 1), within[260] = "";
    size_t count = 1;
    int has_ended = 0;
    if (lines == NULL || (rewind(file), fread(lines, 1, size, file)) != size) cannot_tell("the observations cannot be read");
    fclose(file), remove(path);
    for (size_t i = 0; i < size; i++) count += lines[i] == '\n';
    if ((all_seen = calloc(count, sizeof *all_seen)) == NULL) cannot_tell("there is no memory for the observations");
    for (char *line = lines, *end; (end = strchr(line, '\n')) != NULL; line = end + 1) {
        char *fields[4] = {line, end, end, end}, key[16];
        *end = '\0';
        for (int i = 1; i < 4 && strchr(fields[i - 1], '\t') != NULL; i++) {
            fields[i] = strchr(fields[i - 1], '\t');
            *fields[i]++ = '\0';
        }
        snprintf(key, sizeof key, " %.13s ", line);
        if (strstr(" int real bool text none list open ", key) != NULL) {
            keep_seen(line, fields[1], fields[3], within);
        } else if (strcmp(line, "close") == 0 && within[0] != '\0') {
            within[strlen(within) - 1] = '\0';
            *(strrchr(within, '.') == NULL ? within : strrchr(within, '.') + 1) = '\0';
        } else if (strstr(" skip gap inconclusive broken missing ", key) != NULL) {
            decode_in_place(fields[3]);
            cannot_tell(fields[3]);
        }
        has_ended |= strcmp(line, "end") == 0;
    }
    return has_ended;
}

#if !defined(_WIN32)
static pid_t child;

static void end_the_child(int signal_number)
{
    (void)signal_number;
    kill(child, SIGKILL);
}
#endif

/* With the argument --calls, the program makes the calls in its own process, which suits a debugger. */
static void observe(int (*calls)(int, char **), int argc, char **argv, char **arguments, unsigned most_seconds)
{
    int count = 0, status = 0, signal_number = 0;
    while (arguments[count] != NULL) count++;
    if (argc > 1) exit(strcmp(argv[1], "--calls") == 0 ? calls(count, arguments) : calls(argc, argv));
    remove(arguments[1]);
#if defined(_WIN32)
    status = (int)_spawnl(_P_WAIT, argv[0], "repro", "--calls", NULL);
#else
    child = fork();
    if (child < 0) cannot_tell("a process cannot be started");
    if (child == 0) exit(calls(count, arguments));
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = end_the_child, .sa_flags = SA_RESTART}, NULL);
    alarm(most_seconds);
    if (waitpid(child, &status, 0) != child) cannot_tell("the process was lost");
    if (alarm(0) == 0 && WIFSIGNALED(status)) printf("the calls did not end within %u s\n", most_seconds);
    signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
#endif
    remove("repro.input");
    if (!read_seen(arguments[1]) || status != 0 || signal_number != 0) {
        printf("WRONG the calls: got %s %d, expected them to come to their end\n", signal_number != 0 ? "signal" : "exit status",
               signal_number != 0 ? signal_number : status);
        exit(1);
    }
}

/* `kinds` are those that will do. */
static const struct seen *seen_as(const char *path, const char *kinds)
{
    static const struct seen nothing = {"", "nothing", "", 0};
    const struct seen *found = find_seen(path);
    if (found != NULL && strstr(kinds, found->kind) != NULL) return found;
    printf("%s %s: got %s, expected %s\n", VERDICT(0), path, found == NULL ? nothing.kind : found->kind, kinds);
    return &nothing;
}

static const char *path_at(const char *pattern, int index)
{
    static char path[300];
    snprintf(path, sizeof path, pattern, index);
    return path;
}

#define SEEN_TEXT(path) seen_as(path, "text")->text, seen_as(path, "text")->size

static int seen_none(const char *path)
{
    return find_seen(path) != NULL && strcmp(find_seen(path)->kind, "none") == 0;
}

static long long seen_length(const char *path)
{
    return (long long)seen_as(path, "list")->size;
}

static long long seen_integer(const char *path)
{
    const char *text = seen_as(path, "int or bool")->text;
    return text[0] == 't' ? 1 : (long long)strtoull(text, NULL, 10);
}

static long double seen_number(const char *path)
{
    const struct seen *found = seen_as(path, "int or real");
    if (strcmp(found->kind, "int") != 0) return strcmp(found->kind, "real") == 0 ? real_of(found->text) : NAN;
    return found->text[0] == '-' ? (long double)strtoll(found->text, NULL, 10) : (long double)strtoull(found->text, NULL, 10);
}

static int ascends(const char *path)
{
    char one[300], next[300];
    for (int i = 1; i < seen_length(path); i++) {
        snprintf(one, sizeof one, "%s[%d]", path, i - 1);
        snprintf(next, sizeof next, "%s[%d]", path, i);
        if (!(seen_number(one) <= seen_number(next))) return 0;
    }
    return 1;
}
