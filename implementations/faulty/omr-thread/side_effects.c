/* One call spoils what another has set up. */
#include "../fault.h"

#include <thread_api.h>

static bool is_shut_down;

intptr_t omrthread_attr_set_priority(omrthread_attr_t *attr, omrthread_prio_t priority)
{
    const intptr_t status = REAL(omrthread_attr_set_priority)(attr, priority);
    if (FAULT_IS("priority_resets_stack_size") && status == 0) {
        omrthread_attr_set_stacksize(attr, 0);
    }
    return status;
}

intptr_t omrthread_create_ex(omrthread_t *handle, const omrthread_attr_t *attr, uintptr_t suspend,
                             omrthread_entrypoint_t entrypoint, void *argument)
{
    const intptr_t status = REAL(omrthread_create_ex)(handle, attr, suspend, entrypoint, argument);
    if (FAULT_IS("create_uses_up_the_category") && attr != J9THREAD_ATTR_DEFAULT) {
        omrthread_attr_set_category((omrthread_attr_t *)attr, J9THREAD_CATEGORY_SYSTEM_THREAD);
    }
    return status;
}

void omrthread_shutdown_library(void)
{
    is_shut_down = true;
    REAL(omrthread_shutdown_library)();
}

intptr_t omrthread_get_process_times(omrthread_process_time_t *times)
{
    return FAULT_IS("shutdown_ends_process_time") && is_shut_down ? -1 : REAL(omrthread_get_process_times)(times);
}

intptr_t omrthread_sleep(int64_t millis)
{
    return REAL(omrthread_sleep)(FAULT_IS("sleeps_in_whole_ticks") && millis > 0 ? millis / 10 * 10 : millis);
}

/* The system gives an ended thread's handle to the next thread, but not its id. */
int64_t omrthread_get_cpu_time(omrthread_t thread)
{
    static _Thread_local uintptr_t last_handle, last_id;
    if (FAULT_IS("last_thread_is_remembered") && thread != NULL) {
        if (omrthread_get_handle(thread) == last_handle && omrthread_get_osId(thread) != last_id) {
            return -1;
        }
        last_handle = omrthread_get_handle(thread);
        last_id = omrthread_get_osId(thread);
    }
    return REAL(omrthread_get_cpu_time)(thread);
}
