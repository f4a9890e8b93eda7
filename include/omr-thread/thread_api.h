/* The CPU time functions of the Eclipse OMR thread library, and the thread calls that they need.
 * Unless a comment says otherwise, pointers are not NULL and the caller is attached. */
#ifndef THREAD_API_H
#define THREAD_API_H

#include "omrthread.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- CPU time, in nanoseconds since the thread or the process began ----
 * A call that fails, or that the platform does not support, leaves its output alone. */

/* The caller's user and system time. Returns 0, or -1. */
intptr_t omrthread_get_thread_times(omrthread_thread_time_t *threadTime);
/* User plus system time of any thread, or -1. */
int64_t omrthread_get_cpu_time(omrthread_t thread);
/* The same with a status: 0, J9THREAD_ERR_NO_SUCH_THREAD or J9THREAD_ERR. The last two may carry
 * J9THREAD_ERR_OS_ERRNO_SET. */
intptr_t omrthread_get_cpu_time_ex(omrthread_t thread, int64_t *cpuTime);
/* User plus system time of the caller, whose handle `self` is, or -1. */
int64_t omrthread_get_self_cpu_time(omrthread_t self);
/* User time of any thread, or -1. */
int64_t omrthread_get_user_time(omrthread_t thread);
/* User time of the caller, whose handle `self` is, or -1. */
int64_t omrthread_get_self_user_time(omrthread_t self);
/* User plus system time of the process, or -1. Any thread may call it, at any time. */
int64_t omrthread_get_process_cpu_time(void);
/* User and system time of the process. Any thread may call it, at any time.
 * Returns 0; -1 if unsupported or given NULL; -2 if the operating system fails. */
intptr_t omrthread_get_process_times(omrthread_process_time_t *processTime);

/* ---- CPU time by category, in microseconds ---- */

/* Sets J9THREAD_LIB_FLAG_ENABLE_CPU_MONITOR and counts `thread` from its beginning. While the flag
 * is set, a new thread counts from its beginning and an attaching thread from the attach. */
void omrthread_lib_enable_cpu_monitor(omrthread_t thread);
/* Totals over the counted threads, running or ended. Returns 0 or a negated code:
 * J9THREAD_ERR_USAGE_RETRIEVAL_UNSUPPORTED while the flag is clear,
 * J9THREAD_ERR_USAGE_RETRIEVAL_ERROR if a thread's clock fails, or J9THREAD_ERR_INVALID_TIMESTAMP. */
intptr_t omrthread_get_jvm_cpu_usage_info(J9ThreadsCpuUsage *cpuUsage);
/* Releases the locks of a query that a signal handler on this thread abandons. Otherwise does nothing. */
void omrthread_get_jvm_cpu_usage_info_error_recovery(void);
/* Returns 0, or -1 for an unknown category. `type` decides what becomes of the time so far:
 *   J9THREAD_TYPE_SET_MODIFY  it stays with the old category.
 *   J9THREAD_TYPE_SET_ATTACH  what is not yet booked is dropped.
 *   J9THREAD_TYPE_SET_CREATE  the new category counts from the thread's beginning.
 *   J9THREAD_TYPE_SET_GC      as MODIFY, but the category itself stays. The GC category lends the
 *                             thread to the GC, and any other value ends the loan. */
intptr_t omrthread_set_category(omrthread_t thread, uintptr_t category, uintptr_t type);
/* The thread's own category, even while it is lent to the GC. */
uintptr_t omrthread_get_category(omrthread_t thread);

/* ---- The library ---- */

/* Returns 0, or 1. It may be repeated, and does not attach the caller. Attaching implies it. */
intptr_t omrthread_init_library(void);
/* Ends the use of the library in this process. */
void omrthread_shutdown_library(void);
uintptr_t omrthread_lib_get_flags(void);
/* Each changes only the given bits, and returns the flags as they were. */
uintptr_t omrthread_lib_set_flags(uintptr_t flags);
uintptr_t omrthread_lib_clear_flags(uintptr_t flags);

/* ---- Threads. A `handle` output may be NULL ---- */

/* Gives the calling thread a handle, the same one if repeated. Returns 0 or a negated code. */
intptr_t omrthread_attach(omrthread_t *handle);
/* The same with positive codes. The first attach takes its category from `attr`, which may be
 * J9THREAD_ATTR_DEFAULT. */
intptr_t omrthread_attach_ex(omrthread_t *handle, omrthread_attr_t *attr);
/* Undoes one attach of the caller, named by its handle or by NULL. The last frees the handle. */
void omrthread_detach(omrthread_t thread);
/* The caller's handle, or NULL if it is not attached. The library must be initialised. */
omrthread_t omrthread_self(void);
/* Starts a thread that cannot be joined; its handle ends with it. A stack size of 0 is the default,
 * which may be as small as 32 KiB. Returns 0 or a negated code. */
intptr_t omrthread_create(omrthread_t *handle, uintptr_t stacksize, uintptr_t priority, uintptr_t suspend,
                          omrthread_entrypoint_t entrypoint, void *entryarg);
/* The same with positive codes. `attr` may be J9THREAD_ATTR_DEFAULT, and is not needed after the
 * call. The handle is stored before the thread runs. */
intptr_t omrthread_create_ex(omrthread_t *handle, const omrthread_attr_t *attr, uintptr_t suspend,
                             omrthread_entrypoint_t entrypoint, void *entryarg);
/* Lets a thread that was created suspended run. Returns 1 if it was suspended, otherwise 0. */
intptr_t omrthread_resume(omrthread_t thread);
/* Waits for a joinable thread and frees its handle. Returns 0, or J9THREAD_INVALID_ARGUMENT for
 * NULL, for the caller and for a thread that is not joinable. */
intptr_t omrthread_join(omrthread_t thread);
/* Returns 0, or J9THREAD_INVALID_ARGUMENT for a negative time. */
intptr_t omrthread_sleep(int64_t millis);
void omrthread_yield(void);
/* The system's handle for the thread: a pthread_t, or a HANDLE on Windows. */
uintptr_t omrthread_get_handle(omrthread_t thread);
/* The kernel's number for the thread. */
uintptr_t omrthread_get_osId(omrthread_t thread);
/* The caller's last saved system error. J9THREAD_INVALID_OS_ERRNO if it has none or is not attached. */
omrthread_os_errno_t omrthread_get_os_errno(void);

/* ---- Attributes. The library must be initialised ----
 * Each returns 0 or a positive code. After init, a NULL or destroyed `attr` gives
 * J9THREAD_ERR_INVALID_ATTR, and a value out of range J9THREAD_ERR_INVALID_VALUE. */

/* Detached, the system category, normal priority and the default stack. */
intptr_t omrthread_attr_init(omrthread_attr_t *attr);
/* Frees the attributes and stores NULL. */
intptr_t omrthread_attr_destroy(omrthread_attr_t *attr);
intptr_t omrthread_attr_set_detachstate(omrthread_attr_t *attr, omrthread_detachstate_t detachstate);
intptr_t omrthread_attr_set_category(omrthread_attr_t *attr, uint32_t category);
/* 0 selects the default. */
intptr_t omrthread_attr_set_stacksize(omrthread_attr_t *attr, uintptr_t stacksize);
intptr_t omrthread_attr_set_priority(omrthread_attr_t *attr, omrthread_prio_t priority);
/* J9THREAD_ERR_UNSUPPORTED_ATTR is harmless: the thread stays unnamed. */
intptr_t omrthread_attr_set_name(omrthread_attr_t *attr, const char *name);

#ifdef __cplusplus
}
#endif

#endif
