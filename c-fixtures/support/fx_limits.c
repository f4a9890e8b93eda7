/* Reports the limits under which a sound library may fail, so that it is not blamed for them (docs/limits.md). */
#include "fx_internal.h"

#if defined(_WIN32) || defined(__wasi__)

void fx_begin_limits(void (*note)(const char *kind, const char *text))
{
    (void)note;
}

void fx_end_limits(void (*note)(const char *kind, const char *text))
{
    (void)note;
}

#else

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { KIB = 1 << 10, MIB = 1 << 20, MOST_FILE_BYTES = 256 * MIB };
/* glibc asks for 128 MiB of address space at once to give a thread its heap. */
enum { LARGEST_USUAL_REQUEST = 128 * MIB };
/* A 32-bit process gets little more than 2 GiB at best. */
#define AMPLE_SPACE ((sizeof(void *) < 8 ? 2000ULL : 8192ULL) * MIB)

static struct limit {
    int resource;
    /* As `ulimit` names and counts it. */
    char option;
    unsigned unit;
    unsigned long long ample;
    /* The line of /proc/self/status that tells how much is used. */
    const char *usage;
    /* Set if the limit is low. */
    unsigned long long inherited;
} limits[] = {
#if defined(RLIMIT_AS)
    {RLIMIT_AS, 'v', KIB, AMPLE_SPACE, "VmPeak:", 0},
#endif
#if defined(RLIMIT_NPROC)
    {RLIMIT_NPROC, 'u', 1, 1024, NULL, 0},
#endif
    {RLIMIT_DATA, 'd', KIB, AMPLE_SPACE, "VmData:", 0},
    {RLIMIT_STACK, 's', KIB, MIB, NULL, 0},
    {RLIMIT_NOFILE, 'n', 1, 128, NULL, 0},
    {RLIMIT_FSIZE, 'f', KIB, MOST_FILE_BYTES, NULL, 0},
    {RLIMIT_CPU, 't', 1, 60, NULL, 0},
};
enum { LIMIT_COUNT = sizeof limits / sizeof *limits };

static void tell(void (*note)(const char *kind, const char *text), const char *kind, const struct limit *limit)
{
    char text[32];
    snprintf(text, sizeof text, "-%c %llu", limit->option, limit->inherited / limit->unit);
    note(kind, text);
}

void fx_begin_limits(void (*note)(const char *kind, const char *text))
{
    struct rlimit found;
    for (struct limit *limit = limits; limit < limits + LIMIT_COUNT; limit++) {
        if (getrlimit(limit->resource, &found) == 0 && found.rlim_cur != RLIM_INFINITY &&
            (unsigned long long)found.rlim_cur < limit->ample) {
            limit->inherited = found.rlim_cur;
            tell(note, "limit", limit);
        }
    }
    /* The harness watches only the case's folder, and a library can write anywhere. */
    if (getrlimit(RLIMIT_FSIZE, &found) == 0 && found.rlim_cur > MOST_FILE_BYTES) {
        found.rlim_cur = MOST_FILE_BYTES;
        setrlimit(RLIMIT_FSIZE, &found);
    }
}

/* 0 if the system does not tell. Allocates nothing, since there may be nothing left. */
static unsigned long long bytes_used(const char *key)
{
    char status[4096] = {0};
    const int file = open("/proc/self/status", O_RDONLY);
    if (file < 0) {
        return 0;
    }
    const char *line = read(file, status, sizeof status - 1) > 0 ? strstr(status, key) : NULL;
    close(file);
    return line != NULL ? strtoull(line + strlen(key), NULL, 10) * KIB : 0;
}

void fx_end_limits(void (*note)(const char *kind, const char *text))
{
    for (const struct limit *limit = limits; limit < limits + LIMIT_COUNT; limit++) {
        if (limit->inherited > 0 && limit->usage != NULL &&
            bytes_used(limit->usage) + LARGEST_USUAL_REQUEST > limit->inherited) {
            tell(note, "reached", limit);
        }
    }
}

#endif
