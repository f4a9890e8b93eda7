#include "proc_times.h"

#if defined(__linux__)

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum { USER_TICKS_AFTER_NAME = 12, ROOM_TO_GROW = 48 };

typedef struct {
    uint64_t whose;
    bool is_schedstat;
} times_file;

/* Like the kernel, this keeps the text from a file's first read for those that continue it. */
static _Thread_local struct {
    long descriptor, size;
    char text[1280];
} shown;

static bool identify(long descriptor, times_file *file)
{
    char link[32], path[64] = "", *rest;
    snprintf(link, sizeof link, "/proc/self/fd/%ld", descriptor);
    if (readlink(link, path, sizeof path - 1) < 0 || strncmp(path, "/proc/", 6) != 0) {
        return false;
    }
    const long process = strtol(path + 6, &rest, 10);
    const bool names_thread = strncmp(rest, "/task/", 6) == 0;
    const long thread = names_thread ? strtol(rest + 6, &rest, 10) : process;
    file->is_schedstat = strcmp(rest, "/schedstat") == 0;
    file->whose = names_thread || file->is_schedstat ? (uint64_t)thread : FX_WHOLE_PROCESS;
    return process == getpid() && (file->is_schedstat || strcmp(rest, "/stat") == 0);
}

/* Returns what follows the number. */
static char *add_to_number(char *number, int64_t amount)
{
    char digits[24], *rest;
    const size_t length = (size_t)snprintf(digits, sizeof digits, "%lld", strtoll(number, &rest, 10) + amount);
    memmove(number + length, rest, strlen(rest) + 1);
    memcpy(number, digits, length);
    return number + length;
}

static void show(long descriptor, const times_file *file)
{
    shown.descriptor = descriptor;
    shown.size = FX_KERNEL(SYS_pread64, descriptor, (long)shown.text, sizeof shown.text - ROOM_TO_GROW);
    if (shown.size <= 0) {
        return;
    }
    shown.text[shown.size] = '\0';
    const fx_cpu added = fx_script_pretended(file->whose);
    char *field = strrchr(shown.text, ')');
    for (int i = 0; i < USER_TICKS_AFTER_NAME && field != NULL; i++) {
        field = strchr(field + 1, ' ');
    }
    if (file->is_schedstat) {
        add_to_number(shown.text, added.total_ns);
    } else if (field != NULL) {
        field = add_to_number(field + 1, fx_linux_ticks(added.user_ns));
        add_to_number(field + 1, fx_linux_ticks(added.system_ns));
    }
    shown.size = (long)strlen(shown.text);
    fx_script_after_cpu_read();
}

bool fx_proc_times_call(long number, const long *arguments, long *result)
{
    const long descriptor = arguments[0];
    times_file file;
    if (!identify(descriptor, &file)) {
        return false;
    }
    const long start = number == SYS_pread64 ? arguments[3] : FX_KERNEL(SYS_lseek, descriptor, 0, SEEK_CUR);
    if (start == 0 || descriptor != shown.descriptor) {
        show(descriptor, &file);
    }
    const struct iovec single = {(void *)arguments[1], (size_t)arguments[2]};
    const struct iovec *parts = number == SYS_readv ? (const struct iovec *)arguments[1] : &single;
    long position = start;
    for (long i = 0; i < (number == SYS_readv ? arguments[2] : 1) && position >= 0 && position < shown.size; i++) {
        const size_t left = (size_t)(shown.size - position), size = parts[i].iov_len < left ? parts[i].iov_len : left;
        memcpy(parts[i].iov_base, shown.text + position, size);
        position += (long)size;
    }
    if (number != SYS_pread64) {
        FX_KERNEL(SYS_lseek, descriptor, position, SEEK_SET);
    }
    *result = shown.size < 0 ? shown.size : position - start;
    return true;
}

#endif
