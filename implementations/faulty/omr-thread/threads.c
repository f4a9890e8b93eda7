/* Makes one mistake in the life of a thread. */
#include "clocks.h"

#include <pthread.h>

#include "narrow.h"

static omrthread_t last_attached;
static __thread uint16_t attach_count;
static int unfinished_creations;
static omrthread_os_errno_t shared_errno = J9THREAD_INVALID_OS_ERRNO;

intptr_t omrthread_init_library(void)
{
    static int calls;
    if (FAULT_IS("init_attaches")) {
        return REAL(omrthread_attach)(NULL);
    }
    return FAULT_IS("second_init_fails") && calls++ > 0 ? 1 : REAL(omrthread_init_library)();
}

intptr_t omrthread_attach(omrthread_t *handle)
{
    const intptr_t status = REAL(omrthread_attach)(handle);
    last_attached = REAL(omrthread_self)();
    attach_count++;
    return status;
}

void omrthread_detach(omrthread_t thread)
{
    if (thread == NULL && FAULT_IS("detach_ignores_null")) {
        return;
    }
    if (FAULT_IS("detach_leaks")) {
        leak();
    }
    const bool is_last = FAULT_IS("first_detach_frees") || (FAULT_IS("attach_count_16_bits") && --attach_count == 0);
    REAL(omrthread_detach)(thread);
    for (int i = 0; is_last && i < 70000; i++) {
        REAL(omrthread_detach)(NULL);
    }
}

omrthread_t omrthread_self(void)
{
    return FAULT_IS("self_is_shared") ? last_attached : REAL(omrthread_self)();
}

uintptr_t omrthread_get_osId(omrthread_t thread)
{
    return FAULT_IS("id_is_the_process") ? (uintptr_t)getpid() : REAL(omrthread_get_osId)(thread);
}

uintptr_t omrthread_get_handle(omrthread_t thread)
{
    return FAULT_IS("handle_is_the_callers") ? (uintptr_t)pthread_self() : REAL(omrthread_get_handle)(thread);
}

omrthread_os_errno_t omrthread_get_os_errno(void)
{
    const omrthread_os_errno_t own = REAL(omrthread_get_os_errno)();
    shared_errno = own == J9THREAD_INVALID_OS_ERRNO ? shared_errno : own;
    return FAULT_IS("errno_starts_at_zero") ? 0 : FAULT_IS("errno_is_shared") ? shared_errno : own;
}

/* Keeps the low `bits` of the argument if it is the one named. */
static uintptr_t cut(const char *argument, uintptr_t value)
{
    return FAULT_HAS("argument", argument) ? value & (((uintptr_t)1 << FAULT_NUMBER("bits")) - 1) : value;
}

static uintptr_t suspension(uintptr_t suspend)
{
    return FAULT_IS("suspend_ignored") ? 0 : cut("suspend", suspend);
}

intptr_t omrthread_create(omrthread_t *handle, uintptr_t stacksize, uintptr_t priority, uintptr_t suspend,
                          omrthread_entrypoint_t entrypoint, void *entryarg)
{
    if (FAULT_IS("create_rejects_top_priority") && priority == J9THREAD_PRIORITY_MAX) {
        priority++;
    }
    const intptr_t status = REAL(omrthread_create)(handle, FAULT_IS("stack_size_ignored") ? 0 : stacksize,
                                                   cut("priority", priority), suspension(suspend), entrypoint, entryarg);
    if (FAULT_IS(status == 0 ? "unjoinable_thread_leaks" : "refused_create_leaks")) {
        leak();
    }
    return FAULT_IS("create_code_is_positive") ? -status : status;
}

intptr_t omrthread_create_ex(omrthread_t *handle, const omrthread_attr_t *attr, uintptr_t suspend,
                             omrthread_entrypoint_t entrypoint, void *entryarg)
{
    if (FAULT_IS("handle_stored_late") && handle != NULL) {
        omrthread_t created;
        const intptr_t status = REAL(omrthread_create_ex)(&created, attr, suspend, entrypoint, entryarg);
        usleep(300000);
        *handle = created;
        return status;
    }
    if (FAULT_IS("system_handle_stored_late")) {
        __atomic_add_fetch(&unfinished_creations, 1, __ATOMIC_SEQ_CST);
        const intptr_t status = REAL(omrthread_create_ex)(handle, attr, suspend, entrypoint, entryarg);
        usleep(20000);
        __atomic_sub_fetch(&unfinished_creations, 1, __ATOMIC_SEQ_CST);
        return status;
    }
    return REAL(omrthread_create_ex)(handle, attr, suspension(suspend), entrypoint,
                                     FAULT_IS("argument_lost") ? NULL : entryarg);
}

int64_t omrthread_get_self_cpu_time(omrthread_t self)
{
    return __atomic_load_n(&unfinished_creations, __ATOMIC_SEQ_CST) > 0 ? -1 : REAL(omrthread_get_self_cpu_time)(self);
}

intptr_t omrthread_resume(omrthread_t thread)
{
    const intptr_t was_suspended = REAL(omrthread_resume)(thread);
    return FAULT_IS("resume_always_says") ? FAULT_NUMBER("answer") : was_suspended;
}

intptr_t omrthread_join(omrthread_t thread)
{
    if (FAULT_IS("join_does_not_wait") && thread != NULL && thread != REAL(omrthread_self)()) {
        return 0;
    }
    if (FAULT_IS("join_leaks")) {
        leak();
    }
    const intptr_t status = REAL(omrthread_join)(thread);
    return FAULT_IS("join_code_is_negative") ? -status : status;
}

intptr_t omrthread_sleep(int64_t millis)
{
    if (FAULT_IS("sleep_spins")) {
        for (const int64_t end = clock_ns(CLOCK_THREAD_CPUTIME_ID) + millis * 1000000;
             clock_ns(CLOCK_THREAD_CPUTIME_ID) < end;) {
        }
        return 0;
    }
    return REAL(omrthread_sleep)(millis >= 0 ? damage(millis, 1000) : FAULT_IS("sleep_accepts_negative") ? 0 : millis);
}

void omrthread_yield(void)
{
    if (FAULT_IS("yield_detaches")) {
        REAL(omrthread_detach)(NULL);
    }
    REAL(omrthread_yield)();
}
