/* Types and constants of the Eclipse OMR thread library's CPU time interface.
 * Names, values and layouts are OMR's, so the two are binary compatible. Including either this
 * file or thread_api.h gives both. */
#ifndef OMRTHREAD_H
#define OMRTHREAD_H

#include <stddef.h>
#include <stdint.h>

/* A thread that the library created or that attached itself. Opaque. */
typedef struct J9Thread *omrthread_t;
/* Settings for a new thread. Opaque; functions take its address. */
typedef struct omrthread_attr *omrthread_attr_t;
#define J9THREAD_ATTR_DEFAULT ((omrthread_attr_t *)NULL)

/* Marks the calling convention of an entry point, which is the default one. */
#define J9THREAD_PROC
/* The body of a created thread. Its result is ignored. */
typedef int(J9THREAD_PROC *omrthread_entrypoint_t)(void *);
typedef uintptr_t omrthread_prio_t;
typedef intptr_t omrthread_os_errno_t;

typedef enum omrthread_detachstate_t {
    J9THREAD_CREATE_DETACHED = 0,
    J9THREAD_CREATE_JOINABLE = 1,
    omrthread_detachstate_EnsureWideEnum = 0x1000000
} omrthread_detachstate_t;

/* Nanoseconds. */
typedef struct omrthread_thread_time_t {
    int64_t userTime;
    int64_t sysTime;
} omrthread_thread_time_t;

/* Nanoseconds. Here the system time comes first. */
typedef struct omrthread_process_time_t {
    int64_t _systemTime;
    int64_t _userTime;
} omrthread_process_time_t;

#define J9THREAD_MAX_USER_DEFINED_THREAD_CATEGORIES 5

/* Microseconds. */
typedef struct J9ThreadsCpuUsage {
    int64_t timestamp;          /* A monotonic clock, at the time of the query. */
    int64_t applicationCpuTime; /* Includes the user-defined categories. */
    int64_t resourceMonitorCpuTime;
    int64_t systemJvmCpuTime; /* Includes the GC and the JIT. */
    int64_t gcCpuTime;
    int64_t jitCpuTime;
    int64_t applicationUserCpuTime[J9THREAD_MAX_USER_DEFINED_THREAD_CATEGORIES];
} J9ThreadsCpuUsage;

/* Status codes. Each function says whether it negates them. */
#define J9THREAD_SUCCESS 0
#define J9THREAD_ERR 1
#define J9THREAD_INVALID_ARGUMENT 7
#define J9THREAD_ERR_INVALID_PRIORITY 2
#define J9THREAD_ERR_CANT_ALLOCATE_J9THREAD_T 3
#define J9THREAD_ERR_CANT_INIT_CONDITION 4
#define J9THREAD_ERR_CANT_INIT_MUTEX 5
#define J9THREAD_ERR_THREAD_CREATE_FAILED 6
#define J9THREAD_ERR_INVALID_CREATE_ATTR 7
#define J9THREAD_ERR_CANT_ALLOC_CREATE_ATTR 8
#define J9THREAD_ERR_CANT_ALLOC_STACK 9
#define J9THREAD_ERR_INVALID_SCHEDPOLICY 10
#define J9THREAD_ERR_NOMEMORY 11
#define J9THREAD_ERR_UNSUPPORTED_ATTR 12
#define J9THREAD_ERR_UNSUPPORTED_VALUE 13
#define J9THREAD_ERR_INVALID_ATTR 14
#define J9THREAD_ERR_INVALID_VALUE 15
#define J9THREAD_ERR_INVALID_THREAD 16
#define J9THREAD_ERR_GETATTR_NP 17
#define J9THREAD_ERR_GETSTACK 18
#define J9THREAD_ERR_UNSUPPORTED_PLAT 19
#define J9THREAD_ERR_USAGE_RETRIEVAL_ERROR 20
#define J9THREAD_ERR_USAGE_RETRIEVAL_UNSUPPORTED 21
#define J9THREAD_ERR_INVALID_TIMESTAMP 22
#define J9THREAD_ERR_NO_SUCH_THREAD 23
#define J9THREAD_ERR_INVALID_ATTACH_ATTR 24
#define J9THREAD_ERR_CANT_ALLOC_ATTACH_ATTR 25
/* A bit added to a code when omrthread_get_os_errno has the cause. Clear it before comparing. */
#define J9THREAD_ERR_OS_ERRNO_SET 0x40000000
#define J9THREAD_INVALID_OS_ERRNO (-1)

/* The ten categories. A new thread is a system thread. */
#define J9THREAD_CATEGORY_SYSTEM_THREAD 0x1
#define J9THREAD_CATEGORY_SYSTEM_GC_THREAD 0x3
#define J9THREAD_CATEGORY_SYSTEM_JIT_THREAD 0x5
#define J9THREAD_CATEGORY_RESOURCE_MONITOR_THREAD 0x10
#define J9THREAD_CATEGORY_APPLICATION_THREAD 0x100
#define J9THREAD_USER_DEFINED_THREAD_CATEGORY_1 0x1100
#define J9THREAD_USER_DEFINED_THREAD_CATEGORY_2 0x2100
#define J9THREAD_USER_DEFINED_THREAD_CATEGORY_3 0x3100
#define J9THREAD_USER_DEFINED_THREAD_CATEGORY_4 0x4100
#define J9THREAD_USER_DEFINED_THREAD_CATEGORY_5 0x5100
#define J9THREAD_USER_DEFINED_THREAD_CATEGORY_MASK 0xF000
#define J9THREAD_USER_DEFINED_THREAD_CATEGORY_BIT_SHIFT 12

/* Why a category is set. See omrthread_set_category. */
#define J9THREAD_TYPE_SET_CREATE 1
#define J9THREAD_TYPE_SET_ATTACH 2
#define J9THREAD_TYPE_SET_MODIFY 3
#define J9THREAD_TYPE_SET_GC 4

#define J9THREAD_PRIORITY_MIN 0
#define J9THREAD_PRIORITY_USER_MIN 1
#define J9THREAD_PRIORITY_NORMAL 5
#define J9THREAD_PRIORITY_USER_MAX 10
#define J9THREAD_PRIORITY_MAX 11

#define J9THREAD_LIB_FLAG_ENABLE_CPU_MONITOR 0x800000

/* Nanoseconds in a second, in a microsecond and in a unit of Windows' FILETIME. */
#define SEC_TO_NANO_CONVERSION_CONSTANT (1000 * 1000 * 1000)
#define MICRO_TO_NANO_CONVERSION_CONSTANT 1000
#define GET_PROCESS_TIMES_IN_NANO 100

#include "thread_api.h"

#endif
