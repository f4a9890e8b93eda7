/* Mistakes that show only in a real caller's process. */
#include "../untidy.h"

#include <errno.h>
#include <thread_api.h>

intptr_t omrthread_sleep(int64_t millis)
{
    if (millis < 0) {
        return J9THREAD_INVALID_ARGUMENT;
    }
    const struct timespec whole = {.tv_sec = (time_t)(millis / 1000), .tv_nsec = (long)(millis % 1000) * 1000000};
    struct timespec left = whole;
    while (nanosleep(&left, &left) != 0 && errno == EINTR && !FAULT_IS("sleep_ends_on_signal")) {
        left = FAULT_IS("sleep_restarts_on_signal") ? whole : left;
    }
    return 0;
}

intptr_t omrthread_get_process_times(omrthread_process_time_t *processTime)
{
    return FAULT_IS("stale_errno_is_a_failure") && errno == EINVAL ? -2 : REAL(omrthread_get_process_times)(processTime);
}

intptr_t omrthread_create_ex(omrthread_t *handle, const omrthread_attr_t *attr, uintptr_t suspend,
                             omrthread_entrypoint_t entrypoint, void *entryarg)
{
    const intptr_t status = REAL(omrthread_create_ex)(handle, attr, suspend, entrypoint, entryarg);
    if ((status != 0) == FAULT_IS("on_refusal")) {
        be_untidy();
    }
    return status;
}
