/* What reproducers compare and print with. Each program gets a copy of the definitions that it uses. */
#include <errno.h> /* needed by: errno */
#include <fcntl.h> /* needed by: fcntl O_WRONLY O_RDONLY */
#include <locale.h> /* needed by: setlocale uselocale */
#include <malloc.h> /* needed by: mallinfo2 */
#include <math.h> /* needed by: INFINITY floorl fabsl fminl fmaxl */
#include <pthread.h> /* needed by: pthread_t pthread_key_t pthread_setcancelstate */
#include <signal.h> /* needed by: signal sigaction sigprocmask */
#include <stdio.h>
#include <stdio_ext.h> /* needed by: __fbufsize */
#include <stdlib.h> /* needed by: _Exit malloc calloc free setenv rand */
#include <string.h> /* needed by: memcmp memcpy memset strlen strstr strrchr strerror strsignal strcmp strcpy strtok strchr strncmp strcat */
#include <sys/mman.h> /* needed by: mmap */
#include <sys/prctl.h> /* needed by: prctl */
#include <sys/resource.h> /* needed by: getrlimit getpriority getrusage */
#include <sys/stat.h> /* needed by: stat umask */
#include <sys/time.h> /* needed by: setitimer getitimer */
#include <sys/wait.h> /* needed by: waitpid */
#include <time.h> /* needed by: CLOCKS_PER_SEC nanosleep */
#include <unistd.h> /* needed by: sysconf alarm fork dup dup2 close usleep pread */

static int wrong;
#define VERDICT(is_right) ((is_right) ? "ok   " : (wrong = 1, "WRONG"))
#define REQUIRE(condition) if (!(condition)) return puts("WRONG " #condition ": got false, expected true"), 1
#define SHOW(what, number) printf("      %s = %.17g\n", what, (double)(number))

static void expect(const char *what, long long got, long long expected)
{
    printf("%s %s: got %lld, expected %lld\n", VERDICT(got == expected), what, got, expected);
}

static void expect_unsigned(const char *what, unsigned long long got, unsigned long long expected)
{
    printf("%s %s: got %llu, expected %llu\n", VERDICT(got == expected), what, got, expected);
}

static void expect_that(const char *what, _Bool holds)
{
    printf("%s %s: got %s, expected true\n", VERDICT(holds), what, holds ? "true" : "false");
}

static void expect_between(const char *what, long double got, long double least, long double most)
{
    printf("%s %s: got %.15g, expected %.15g to %.15g\n", VERDICT(least <= got && got <= most), what, (double)got,
           (double)least, (double)most);
}

static void expect_text(const char *what, const char *got, size_t size, const char *expected)
{
    const int is_right = size == strlen(expected) && (size == 0 || memcmp(got, expected, size) == 0);
    printf("%s %s: got [%.*s], expected [%s]\n", VERDICT(is_right), what, (int)size, size > 0 ? got : "", expected);
}

static void expect_bytes(const char *what, const char *got, size_t size, const char *expected, size_t expected_size)
{
    printf("%s %s: got", VERDICT(size == expected_size && memcmp(got, expected, size) == 0), what);
    for (size_t i = 0; i < size; i++) printf(" %02x", (unsigned char)got[i]);
    printf(", expected");
    for (size_t i = 0; i < expected_size; i++) printf(" %02x", (unsigned char)expected[i]);
    printf("\n");
}

static void demand(const char *what, long long got, long long expected)
{
    if (got == expected) return;
    fprintf(stderr, "WRONG %s: got %lld, expected %lld\n", what, got, expected);
    _Exit(1);
}
#define DEMAND(value, expected) demand(#value, value, expected)

static void demand_between(const char *what, double got, double least, double most)
{
    if (least <= got && got <= most) return;
    fprintf(stderr, "WRONG %s: got %.15g, expected %.15g to %.15g\n", what, got, least, most);
    _Exit(1);
}

static void demand_text(const char *what, const char *got, size_t size, const char *expected)
{
    if (size == strlen(expected) && memcmp(got, expected, size) == 0) return;
    fprintf(stderr, "WRONG %s: got %zu bytes [%.*s], expected [%.500s]\n", what, size, size < 500 ? (int)size : 500, got, expected);
    _Exit(1);
}

static void show_text(const char *what, const char *text, size_t size)
{
    printf("      %s = [%.*s]\n", what, (int)size, size > 0 ? text : "");
}

static int same_text(const char *one, size_t size, const char *other, size_t other_size)
{
    return size == other_size && (size == 0 || memcmp(one, other, size) == 0);
}

enum where { ANYWHERE, AT_THE_START, AT_THE_END };

static int has_part(const char *text, size_t size, const char *part, enum where where)
{
    for (size_t at = 0, length = strlen(part); at + length <= size; at++) {
        const int may_be_here = where == ANYWHERE || (where == AT_THE_START ? at == 0 : at + length == size);
        if (may_be_here && memcmp(text + at, part, length) == 0) return 1;
    }
    return 0;
}

static long double common_bits(long double one, long double other)
{
    const unsigned long long a = one < 0 ? (unsigned long long)(long long)one : (unsigned long long)one;
    const unsigned long long b = other < 0 ? (unsigned long long)(long long)other : (unsigned long long)other;
    return one < 0 && other < 0 ? (long double)(long long)(a & b) : (long double)(a & b);
}

static void repeat(char *to, size_t times, size_t size, const char *piece)
{
    for (size_t i = 0; i < times; i++) memcpy(to + i * size, piece, size);
}

static void from_hex(char *to, const char *digits)
{
    for (unsigned byte; sscanf(digits, "%2x", &byte) == 1; digits += 2) *to++ = (char)byte;
}

/* A copy that ends where memory does, so that going past it crashes. */
static void *before_a_guard_page(const void *data, size_t size)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), span = (size / page + 1) * page;
    char *block = mmap(NULL, span + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(block + span, page, PROT_NONE);
    return memcpy(block + span - size, data, size);
}

static pthread_t start_thread(void *(*work)(void *), void *argument)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, argument) != 0) _Exit(2);
    return thread;
}

/* Compiles a locale into this folder, so that it need not be installed. */
#define BUILD_LOCALE(name, charmap) \
    if (system("test -d " name " || localedef -i " name " -f " charmap " ./" name) != 0 || setenv("LOCPATH", ".", 1) != 0) _Exit(2)

static long long heap_bytes(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return (long long)(heap.uordblks + heap.hblkhd);
}

static long long mapped_bytes(void)
{
    long long pages;
    FILE *file = fopen("/proc/self/statm", "r");
    if (file == NULL || fscanf(file, "%lld", &pages) != 1 || fclose(file) != 0) _Exit(2);
    return pages * sysconf(_SC_PAGESIZE);
}

static long long open_descriptors(void)
{
    long long count = 0;
    for (int descriptor = 0; descriptor < 2048; descriptor++) count += fcntl(descriptor, F_GETFD) != -1;
    return count;
}

static long long live_threads(void)
{
    struct stat folder;
    if (stat("/proc/self/task", &folder) != 0) _Exit(2);
    return (long long)folder.st_nlink - 2;
}

static long long thread_keys(void)
{
    pthread_key_t first_unused;
    if (pthread_key_create(&first_unused, NULL) != 0 || pthread_key_delete(first_unused) != 0) _Exit(2);
    return first_unused;
}

static long long kernel_timers(void)
{
    long long count = 0;
    FILE *file = fopen("/proc/self/timers", "r");
    if (file == NULL) _Exit(2);
    for (char line[99]; fgets(line, sizeof line, file) != NULL;) count += memcmp(line, "ID:", 3) == 0;
    fclose(file);
    return count;
}

static void end_by_signal(int number)
{
    fprintf(stderr, "WRONG the call: got signal %d, expected it to return\n", number);
    _Exit(1);
}

static void report_a_crash(void)
{
    static char stack[1 << 16]; /* The usual one may have overflowed. */
    const int fatal[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP};
    const struct sigaction action = {.sa_handler = end_by_signal, .sa_flags = SA_ONSTACK};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (int i = 0; i < 6; i++) sigaction(fatal[i], &action, NULL);
}

static void report_a_hang(unsigned seconds)
{
    signal(SIGALRM, end_by_signal);
    alarm(seconds);
}
