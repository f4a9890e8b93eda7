/* Threads and accounts written afresh on pthreads, with every open choice made the other way from
 * the reference: handles are heap blocks, the default stack is 32 KiB, a thread that has ended gives
 * its final time, and a thread older than the monitor is never counted. */
#include "clocks.h"

#include <pthread.h>
#include <sys/syscall.h>

struct omrthread_attr {
    bool joinable;
    uint32_t category;
    uintptr_t stack;
};

struct J9Thread {
    struct J9Thread *next;
    struct omrthread_attr settings;
    pthread_t pthread;
    omrthread_entrypoint_t body;
    void *argument;
    uintptr_t id, attaches;
    bool suspended, counted, lent, ended;
    int64_t baseline_us, final_ns;
};

static const struct omrthread_attr defaults = {false, J9THREAD_CATEGORY_SYSTEM_THREAD, 32 << 10};
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static omrthread_t running;
static J9ThreadsCpuUsage booked;
static __thread omrthread_t current;

static bool is_monitoring(void)
{
    return omrthread_lib_get_flags() & J9THREAD_LIB_FLAG_ENABLE_CPU_MONITOR;
}

static bool is_category(uintptr_t code)
{
    return code == 1 || code == 3 || code == 5 || code == 0x10 || ((code & ~(uintptr_t)0xF000) == 0x100 && code < 0x6000);
}

static int64_t cpu_ns(omrthread_t thread)
{
    clockid_t clock;
    struct timespec now;
    if (thread->ended) {
        return thread->final_ns;
    }
    const bool works = pthread_getcpuclockid(thread->pthread, &clock) == 0 && clock_gettime(clock, &now) == 0;
    return works ? (int64_t)now.tv_sec * NS_PER_S + now.tv_nsec : -1;
}

/* Adds the thread's time since its baseline, and returns its clock, or -1. */
static int64_t book(omrthread_t thread, J9ThreadsCpuUsage *totals)
{
    const int64_t now_ns = cpu_ns(thread), spent_us = now_ns < 0 ? 0 : now_ns / 1000 - thread->baseline_us;
    const uint32_t code = thread->lent ? J9THREAD_CATEGORY_SYSTEM_GC_THREAD : thread->settings.category;
    *(code & 0x100  ? &totals->applicationCpuTime
      : code & 0x10 ? &totals->resourceMonitorCpuTime
                    : &totals->systemJvmCpuTime) += spent_us;
    totals->gcCpuTime += code == J9THREAD_CATEGORY_SYSTEM_GC_THREAD ? spent_us : 0;
    totals->jitCpuTime += code == J9THREAD_CATEGORY_SYSTEM_JIT_THREAD ? spent_us : 0;
    if (code >> 12 != 0) {
        totals->applicationUserCpuTime[(code >> 12) - 1] += spent_us;
    }
    return now_ns < 0 ? -1 : now_ns / 1000;
}

static omrthread_t new_thread(const omrthread_attr_t *attr)
{
    omrthread_t thread = malloc(sizeof *thread);
    *thread = (struct J9Thread){.settings = attr == NULL ? defaults : **attr, .attaches = 1};
    return thread;
}

/* The caller holds the lock. */
static void enter(omrthread_t self)
{
    self->pthread = pthread_self();
    self->id = (uintptr_t)syscall(SYS_gettid);
    self->counted = is_monitoring();
    self->next = running;
    running = current = self;
}

static void leave(void)
{
    omrthread_t self = current, *link = &running;
    pthread_mutex_lock(&lock);
    if (self->counted && is_monitoring()) {
        book(self, &booked);
    }
    while (*link != self) {
        link = &(*link)->next;
    }
    *link = self->next;
    self->final_ns = cpu_ns(self);
    self->ended = true;
    pthread_mutex_unlock(&lock);
    current = NULL;
    if (!self->settings.joinable) {
        free(self);
    }
}

intptr_t omrthread_attach_ex(omrthread_t *handle, omrthread_attr_t *attr)
{
    if (current != NULL) {
        current->attaches++;
    } else {
        pthread_mutex_lock(&lock);
        enter(new_thread(attr));
        current->settings.joinable = false;
        current->baseline_us = current->counted ? cpu_ns(current) / 1000 : 0;
        pthread_mutex_unlock(&lock);
    }
    if (handle != NULL) {
        *handle = current;
    }
    return 0;
}

intptr_t omrthread_attach(omrthread_t *handle)
{
    return omrthread_attach_ex(handle, NULL);
}

void omrthread_detach(omrthread_t thread)
{
    (void)thread;
    if (--current->attaches == 0) {
        leave();
    }
}

static void *run(void *argument)
{
    omrthread_t self = argument;
    pthread_mutex_lock(&lock);
    enter(self);
    while (self->suspended) {
        pthread_cond_wait(&changed, &lock);
    }
    pthread_mutex_unlock(&lock);
    self->body(self->argument);
    leave();
    return NULL;
}

intptr_t omrthread_create_ex(omrthread_t *handle, const omrthread_attr_t *attr, uintptr_t suspend,
                             omrthread_entrypoint_t entrypoint, void *entryarg)
{
    omrthread_t thread = new_thread(attr);
    pthread_attr_t settings;
    thread->body = entrypoint;
    thread->argument = entryarg;
    thread->suspended = suspend != 0;
    if (handle != NULL) {
        *handle = thread;
    }
    pthread_attr_init(&settings);
    pthread_attr_setstacksize(&settings, thread->settings.stack);
    pthread_attr_setdetachstate(&settings, thread->settings.joinable ? PTHREAD_CREATE_JOINABLE : PTHREAD_CREATE_DETACHED);
    pthread_mutex_lock(&lock);
    const int error = pthread_create(&thread->pthread, &settings, run, thread);
    pthread_mutex_unlock(&lock);
    pthread_attr_destroy(&settings);
    if (error != 0) {
        free(thread);
        if (handle != NULL) {
            *handle = NULL;
        }
    }
    return error == 0 ? 0 : J9THREAD_ERR_THREAD_CREATE_FAILED;
}

intptr_t omrthread_create(omrthread_t *handle, uintptr_t stacksize, uintptr_t priority, uintptr_t suspend,
                          omrthread_entrypoint_t entrypoint, void *entryarg)
{
    struct omrthread_attr settings = defaults, *attr = &settings;
    omrthread_attr_set_stacksize(&attr, stacksize);
    return priority > J9THREAD_PRIORITY_MAX ? -J9THREAD_ERR_INVALID_CREATE_ATTR
                                            : -omrthread_create_ex(handle, &attr, suspend, entrypoint, entryarg);
}

intptr_t omrthread_resume(omrthread_t thread)
{
    pthread_mutex_lock(&lock);
    const bool was_suspended = thread->suspended;
    thread->suspended = false;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    return was_suspended;
}

intptr_t omrthread_join(omrthread_t thread)
{
    if (thread == NULL || thread == current || !thread->settings.joinable) {
        return J9THREAD_INVALID_ARGUMENT;
    }
    pthread_join(thread->pthread, NULL);
    free(thread);
    return 0;
}

omrthread_t omrthread_self(void)
{
    return current;
}

uintptr_t omrthread_get_handle(omrthread_t thread)
{
    return (uintptr_t)thread->pthread;
}

uintptr_t omrthread_get_osId(omrthread_t thread)
{
    return thread->id;
}

uintptr_t omrthread_get_category(omrthread_t thread)
{
    return thread->settings.category;
}

int64_t omrthread_get_cpu_time(omrthread_t thread)
{
    pthread_mutex_lock(&lock);
    const int64_t time_ns = cpu_ns(thread);
    pthread_mutex_unlock(&lock);
    return time_ns;
}

int64_t omrthread_get_self_cpu_time(omrthread_t self)
{
    return cpu_ns(self);
}

intptr_t omrthread_get_cpu_time_ex(omrthread_t thread, int64_t *time)
{
    const int64_t time_ns = omrthread_get_cpu_time(thread);
    if (time_ns >= 0) {
        *time = time_ns;
    }
    return time_ns < 0 ? J9THREAD_ERR : 0;
}

void omrthread_lib_enable_cpu_monitor(omrthread_t thread)
{
    omrthread_lib_set_flags(J9THREAD_LIB_FLAG_ENABLE_CPU_MONITOR);
    thread->counted = true;
}

intptr_t omrthread_get_jvm_cpu_usage_info(J9ThreadsCpuUsage *usage)
{
    if (!is_monitoring()) {
        return -J9THREAD_ERR_USAGE_RETRIEVAL_UNSUPPORTED;
    }
    bool has_failed = false;
    pthread_mutex_lock(&lock);
    *usage = booked;
    for (omrthread_t thread = running; thread != NULL; thread = thread->next) {
        has_failed |= thread->counted && book(thread, usage) < 0;
    }
    pthread_mutex_unlock(&lock);
    usage->timestamp = clock_ns(CLOCK_BOOTTIME) / 1000;
    return has_failed ? -J9THREAD_ERR_USAGE_RETRIEVAL_ERROR : 0;
}

intptr_t omrthread_set_category(omrthread_t thread, uintptr_t category, uintptr_t type)
{
    if (type != J9THREAD_TYPE_SET_GC && !is_category(category)) {
        return -1;
    }
    J9ThreadsCpuUsage dropped = {0};
    pthread_mutex_lock(&lock);
    if (thread->counted && is_monitoring()) {
        thread->baseline_us = type == J9THREAD_TYPE_SET_CREATE
                                  ? 0
                                  : book(thread, type == J9THREAD_TYPE_SET_ATTACH ? &dropped : &booked);
    }
    if (type == J9THREAD_TYPE_SET_GC) {
        thread->lent = category == J9THREAD_CATEGORY_SYSTEM_GC_THREAD;
    } else {
        thread->settings.category = (uint32_t)category;
    }
    pthread_mutex_unlock(&lock);
    return 0;
}

/* A setter that checks `is_valid`, and then does `store`. */
#define SETTER(name, type, is_valid, store)                                                                            \
    intptr_t omrthread_attr_##name(omrthread_attr_t *attr, type value)                                                 \
    {                                                                                                                  \
        return attr == NULL || *attr == NULL ? J9THREAD_ERR_INVALID_ATTR                                               \
               : is_valid                    ? ((void)(store), 0)                                                      \
                                             : J9THREAD_ERR_INVALID_VALUE;                                             \
    }

SETTER(set_detachstate, omrthread_detachstate_t, true, (*attr)->joinable = value == J9THREAD_CREATE_JOINABLE)
SETTER(set_category, uint32_t, is_category(value), (*attr)->category = value)
SETTER(set_stacksize, uintptr_t, true, (*attr)->stack = value == 0 ? defaults.stack : value)
SETTER(set_priority, omrthread_prio_t, value <= J9THREAD_PRIORITY_MAX, value)
SETTER(set_name, const char *, true, value)

intptr_t omrthread_attr_init(omrthread_attr_t *attr)
{
    *attr = malloc(sizeof **attr);
    **attr = defaults;
    return 0;
}

intptr_t omrthread_attr_destroy(omrthread_attr_t *attr)
{
    if (attr == NULL || *attr == NULL) {
        return J9THREAD_ERR_INVALID_ATTR;
    }
    free(*attr);
    *attr = NULL;
    return 0;
}
