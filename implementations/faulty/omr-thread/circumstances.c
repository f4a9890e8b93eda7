/* Mistakes that show only in a real caller's process. */
#include "../untidy.h"

#include <errno.h>
#include <thread_api.h>

static void wait_once(struct timespec duration)
{
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += duration.tv_sec + (deadline.tv_nsec + duration.tv_nsec) / 1000000000;
    deadline.tv_nsec = (deadline.tv_nsec + duration.tv_nsec) % 1000000000;
    pthread_mutex_lock(&lock);
    pthread_cond_timedwait(&never, &lock, &deadline);
    pthread_mutex_unlock(&lock);
}

intptr_t omrthread_sleep(int64_t millis)
{
    if (millis < 0) {
        return J9THREAD_INVALID_ARGUMENT;
    }
    const struct timespec whole = {.tv_sec = (time_t)(millis / 1000), .tv_nsec = (long)(millis % 1000) * 1000000};
    if (FAULT_IS("sleep_ends_on_a_spurious_wakeup")) {
        wait_once(whole);
        return 0;
    }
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

uintptr_t omrthread_lib_set_flags(uintptr_t flags)
{
    static __typeof__(&omrthread_lib_set_flags) real;
    static bool reads_apart;
    if (real == NULL) {
        reads_apart = FAULT_IS("old_flags_read_apart");
        real = REAL(omrthread_lib_set_flags);
    }
    const uintptr_t earlier = omrthread_lib_get_flags(), replaced = real(flags);
    return reads_apart ? earlier : replaced;
}

intptr_t omrthread_attach_ex(omrthread_t *handle, omrthread_attr_t *attr)
{
    const intptr_t status = REAL(omrthread_attach_ex)(handle, attr);
    if (status == 0 && attr == J9THREAD_ATTR_DEFAULT && FAULT_IS("default_attach_resets_the_category")) {
        omrthread_set_category(omrthread_self(), J9THREAD_CATEGORY_SYSTEM_THREAD, J9THREAD_TYPE_SET_MODIFY);
    }
    return status;
}
