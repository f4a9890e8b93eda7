/* Mistakes that take contention, an unlucky moment or great numbers to show. */
#include "clocks.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const char *kind;
#define IS(name) (strcmp(kind, name) == 0)

__attribute__((constructor)) static void look_up(void)
{
    kind = FAULT_TEXT("kind");
}

static bool lock_within_ms(int patience_ms)
{
    for (int waited_ms = 0; pthread_mutex_trylock(&lock) != 0; waited_ms++) {
        if (waited_ms == patience_ms) {
            return false;
        }
        usleep(1000);
    }
    return true;
}

static volatile uintptr_t plain_flags;

static bool keeps_own_flags(void)
{
    return IS("flags_without_a_lock") || IS("flags_give_up_after_1000_tries");
}

static uintptr_t change_flags(uintptr_t added, uintptr_t removed)
{
    const bool compares = IS("flags_give_up_after_1000_tries");
    uintptr_t previous = plain_flags;
    if (!compares) {
        plain_flags = (previous | added) & ~removed;
    }
    for (int tries = 0; compares && tries < 1000; tries++) {
        previous = plain_flags;
        if (__sync_bool_compare_and_swap(&plain_flags, previous, (previous | added) & ~removed)) {
            break;
        }
    }
    return previous;
}

void omrthread_lib_enable_cpu_monitor(omrthread_t thread)
{
    plain_flags |= J9THREAD_LIB_FLAG_ENABLE_CPU_MONITOR;
    REAL(omrthread_lib_enable_cpu_monitor)(thread);
}

uintptr_t omrthread_lib_set_flags(uintptr_t flags)
{
    return keeps_own_flags() ? change_flags(flags, 0) : REAL(omrthread_lib_set_flags)(flags);
}

uintptr_t omrthread_lib_clear_flags(uintptr_t flags)
{
    return keeps_own_flags() ? change_flags(0, flags) : REAL(omrthread_lib_clear_flags)(flags);
}

uintptr_t omrthread_lib_get_flags(void)
{
    return keeps_own_flags() ? plain_flags : REAL(omrthread_lib_get_flags)();
}

intptr_t omrthread_get_jvm_cpu_usage_info(J9ThreadsCpuUsage *usage)
{
    if (!IS("change_gives_up_on_a_lock") && !IS("query_waits_for_a_sleep")) {
        return REAL(omrthread_get_jvm_cpu_usage_info)(usage);
    }
    pthread_mutex_lock(&lock);
    const intptr_t status = REAL(omrthread_get_jvm_cpu_usage_info)(usage);
    pthread_mutex_unlock(&lock);
    return status;
}

intptr_t omrthread_set_category(omrthread_t thread, uintptr_t category, uintptr_t type)
{
    if (!IS("change_gives_up_on_a_lock")) {
        return REAL(omrthread_set_category)(thread, category, type);
    }
    if (!lock_within_ms(50)) {
        return -1;
    }
    const intptr_t status = REAL(omrthread_set_category)(thread, category, type);
    pthread_mutex_unlock(&lock);
    return status;
}

intptr_t omrthread_attach(omrthread_t *handle)
{
    static atomic_int attaches;
    return IS("places_never_reused") && omrthread_self() == NULL && attaches++ > UINT16_MAX
               ? -J9THREAD_ERR_CANT_ALLOCATE_J9THREAD_T
               : REAL(omrthread_attach)(handle);
}

int64_t omrthread_get_cpu_time(omrthread_t thread)
{
    static __thread omrthread_t first_with_hash[1024];
    static volatile int64_t shared_ns;
    if (IS("threads_share_a_hash")) {
        omrthread_t *first = &first_with_hash[omrthread_get_osId(thread) % 1024];
        thread = *first = *first == NULL ? thread : *first;
    }
    const int64_t time_ns = REAL(omrthread_get_cpu_time)(thread);
    if (!IS("time_through_a_static")) {
        return time_ns;
    }
    shared_ns = time_ns;
    return shared_ns;
}

static omrthread_entrypoint_t pending_body;
static void *volatile pending_argument;

static int J9THREAD_PROC run_pending(void *unused)
{
    (void)unused;
    return pending_body(pending_argument);
}

static atomic_int unjoined;
static bool has_long_name;
static uintptr_t last_stack_size;
static __thread int64_t created_at_ns;

intptr_t omrthread_create_ex(omrthread_t *handle, const omrthread_attr_t *attr, uintptr_t suspend,
                             omrthread_entrypoint_t entrypoint, void *entryarg)
{
    omrthread_t created;
    if ((IS("table_of_threads") && unjoined++ >= 512) || (IS("long_name_refuses_the_thread") && has_long_name)
        || (IS("odd_stack_refuses_the_thread") && last_stack_size % 4096 != 0)) {
        return J9THREAD_ERR_THREAD_CREATE_FAILED;
    }
    if (IS("argument_through_a_static")) {
        pending_body = entrypoint;
        pending_argument = entryarg;
        entrypoint = run_pending;
    }
    const bool is_late = IS("handle_stored_a_moment_late") && handle != NULL;
    const intptr_t status = REAL(omrthread_create_ex)(is_late ? &created : handle, attr, suspend, entrypoint, entryarg);
    if (is_late && status == 0) {
        *handle = created;
    }
    created_at_ns = clock_ns(CLOCK_MONOTONIC);
    return status;
}

intptr_t omrthread_resume(omrthread_t thread)
{
    const bool is_early = clock_ns(CLOCK_MONOTONIC) - created_at_ns < 20000;
    const intptr_t was_suspended = REAL(omrthread_resume)(thread);
    return IS("early_resume_finds_nothing") && is_early ? 0 : was_suspended;
}

intptr_t omrthread_join(omrthread_t thread)
{
    unjoined--;
    return REAL(omrthread_join)(thread);
}

intptr_t omrthread_attr_set_name(omrthread_attr_t *attr, const char *name)
{
    has_long_name = strlen(name) > 15;
    return REAL(omrthread_attr_set_name)(attr, name);
}

intptr_t omrthread_attr_set_stacksize(omrthread_attr_t *attr, uintptr_t stacksize)
{
    last_stack_size = stacksize;
    return REAL(omrthread_attr_set_stacksize)(attr, stacksize);
}

intptr_t omrthread_sleep(int64_t millis)
{
    if (IS("deadline_never_carries") && millis >= 0) {
        struct timespec deadline;
        clock_gettime(CLOCK_MONOTONIC, &deadline);
        deadline.tv_sec += millis / 1000;
        deadline.tv_nsec += millis % 1000 * 1000000;
        while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, NULL) == EINTR) {
        }
        return 0;
    }
    if (!IS("query_waits_for_a_sleep")) {
        return REAL(omrthread_sleep)(millis);
    }
    pthread_mutex_lock(&lock);
    const intptr_t status = REAL(omrthread_sleep)(millis);
    pthread_mutex_unlock(&lock);
    return status;
}
