/* Reads a thread's times from its stat file, which it keeps open, with and without the mistakes that invites. */
#include "../fault.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <thread_api.h>
#include <unistd.h>

enum { NAME_FIELD = 2, USER_TIME_FIELD = 14 };

static _Thread_local int stat_file = -1;
static pthread_key_t closer;
static bool splits_the_name, finds_first_bracket, never_closes;

static void close_stat_file(void *unused)
{
    (void)unused;
    close(stat_file);
    stat_file = -1;
}

static void forget_the_parent(void)
{
    close_stat_file(NULL);
}

__attribute__((constructor)) static void set_up(void)
{
    splits_the_name = FAULT_IS("name_with_space");
    finds_first_bracket = FAULT_IS("name_with_bracket");
    never_closes = FAULT_IS("descriptor_per_thread");
    pthread_key_create(&closer, close_stat_file);
    if (!FAULT_IS("stat_file_of_the_parent")) {
        pthread_atfork(NULL, NULL, forget_the_parent);
    }
}

static const char *end_of_name(const char *line)
{
    return splits_the_name ? strchr(strchr(line, ' ') + 1, ' ') : (finds_first_bracket ? strchr : strrchr)(line, ')') + 1;
}

intptr_t omrthread_get_thread_times(omrthread_thread_time_t *threadTime)
{
    char line[1024], *rest;
    if (stat_file < 0) {
        stat_file = open("/proc/thread-self/stat", O_RDONLY | O_CLOEXEC);
        pthread_setspecific(closer, never_closes ? NULL : &stat_file);
    }
    const ssize_t size = pread(stat_file, line, sizeof line - 1, 0);
    if (size <= 0) {
        return -1;
    }
    line[size] = '\0';
    const char *before_field = end_of_name(line);
    for (int field = NAME_FIELD + 1; field < USER_TIME_FIELD; field++) {
        before_field = strchr(before_field + 1, ' ');
    }
    const int64_t tick_ns = SEC_TO_NANO_CONVERSION_CONSTANT / sysconf(_SC_CLK_TCK);
    threadTime->userTime = strtoll(before_field, &rest, 10) * tick_ns;
    threadTime->sysTime = strtoll(rest, NULL, 10) * tick_ns;
    return 0;
}
