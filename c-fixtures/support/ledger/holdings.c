#include "holdings.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#if defined(_WIN32)
#include <windows.h>
/* After windows.h, which it needs. */
#include <tlhelp32.h>
#endif

#if defined(_WIN32)

int64_t fx_mapped_bytes(void)
{
    MEMORY_BASIC_INFORMATION region;
    int64_t total = 0;
    for (const char *at = NULL; VirtualQuery(at, &region, sizeof region) != 0; at += region.RegionSize) {
        total += region.State == MEM_FREE ? 0 : (int64_t)region.RegionSize;
    }
    return total;
}

/* A descriptor has a handle too. Wine does not count handles, but gives out the lowest free multiple of four. */
int64_t fx_descriptor_count(void)
{
    DWORD handles = 0;
    if (GetProcessHandleCount(GetCurrentProcess(), &handles) && handles > 0) {
        return handles;
    }
    const HANDLE next = CreateEventA(NULL, FALSE, FALSE, NULL);
    CloseHandle(next);
    return (int64_t)((uintptr_t)next / 4);
}

int64_t fx_thread_count(void)
{
    const HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 thread = {.dwSize = sizeof thread};
    int64_t count = 0;
    for (BOOL found = Thread32First(all, &thread); found; found = Thread32Next(all, &thread)) {
        count += thread.th32OwnerProcessID == GetCurrentProcessId();
    }
    CloseHandle(all);
    return count;
}

/* A timer is a handle. */
int64_t fx_kernel_timer_count(void)
{
    return 0;
}

#else

static int64_t entries_in(const char *path)
{
    DIR *folder = opendir(path);
    int64_t count = 0;
    for (const struct dirent *entry; folder != NULL && (entry = readdir(folder)) != NULL;) {
        count += entry->d_name[0] != '.';
    }
    if (folder != NULL) {
        closedir(folder);
    }
    return count;
}

static int64_t sum_of_lines(const char *path, int64_t (*value_of)(const char *line))
{
    FILE *file = fopen(path, "r");
    int64_t sum = 0;
    char line[256];
    for (bool is_start = true; file != NULL && fgets(line, sizeof line, file) != NULL; is_start = strchr(line, '\n')) {
        sum += is_start ? value_of(line) : 0;
    }
    if (file != NULL) {
        fclose(file);
    }
    return sum;
}

static int64_t size_of_mapping(const char *line)
{
    unsigned long long start, end;
    return sscanf(line, "%llx-%llx", &start, &end) == 2 ? (int64_t)(end - start) : 0;
}

int64_t fx_mapped_bytes(void)
{
    return sum_of_lines("/proc/self/maps", size_of_mapping);
}

int64_t fx_descriptor_count(void)
{
    enum { MOST_PROBED = 4096 };
    int64_t count = entries_in("/proc/self/fd");
    if (count > 0) {
        return count - 1; /* The listing's own. */
    }
    /* There is no /proc, or no descriptor left to read it with. */
    for (int descriptor = 0; descriptor < MOST_PROBED; descriptor++) {
        count += fcntl(descriptor, F_GETFD) != -1;
    }
    return count;
}

int64_t fx_thread_count(void)
{
    return entries_in("/proc/self/task");
}

static int64_t starts_a_timer(const char *line)
{
    return strncmp(line, "ID:", 3) == 0;
}

int64_t fx_kernel_timer_count(void)
{
    return sum_of_lines("/proc/self/timers", starts_a_timer);
}

#endif

int64_t fx_thread_key_count(void)
{
#if defined(__GLIBC__)
    /* A new key takes the lowest free number. */
    pthread_key_t next;
    if (pthread_key_create(&next, NULL) != 0) {
        return sysconf(_SC_THREAD_KEYS_MAX);
    }
    pthread_key_delete(next);
    return next;
#else
    return 0;
#endif
}
