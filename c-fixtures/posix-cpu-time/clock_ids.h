/* The clocks that clock_gettime reads. */
#ifndef TICKPROOF_POSIX_CLOCK_IDS_H
#define TICKPROOF_POSIX_CLOCK_IDS_H

#include <posix_cpu_time.h>

#include "common/cpu-time/clocks.h"

/* Each gives 0 or an error, as cpu_clock's `read` does. An interface that is absent gives ENOSYS. */
int posix_id_of_process(pid_t process, clockid_t *id);
int posix_id_of_thread(pthread_t thread, clockid_t *id);
/* `name` is that of one of the four clocks in cpu_clocks that have an id. */
int posix_id_named(const char *name, clockid_t *id);
int posix_read_id(clockid_t id, cpu_reading *reading);

int64_t posix_timespec_ns(struct timespec time);

#endif
