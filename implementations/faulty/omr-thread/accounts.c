/* Makes one mistake in category accounting. */
#include "clocks.h"

#include "narrow.h"

static int64_t loaded_at_us;
static bool was_recovered, flag_was_cleared;
static int live_threads;
static omrthread_t older_thread;
static J9ThreadsCpuUsage latest, at_clear;
/* Added to the application total. */
static int64_t surplus_us;
static __thread uintptr_t loan_return;

__attribute__((constructor)) static void note_start(void)
{
    loaded_at_us = clock_ns(CLOCK_MONOTONIC) / 1000;
}

static int64_t *chosen_field(J9ThreadsCpuUsage *usage)
{
    return FAULT_HAS("field", "timestamp") ? &usage->timestamp
           : FAULT_HAS("field", "monitor") ? &usage->resourceMonitorCpuTime
           : FAULT_HAS("field", "system")  ? &usage->systemJvmCpuTime
           : FAULT_HAS("field", "gc")      ? &usage->gcCpuTime
           : FAULT_HAS("field", "jit")     ? &usage->jitCpuTime
           : FAULT_HAS("field", "user_5")  ? &usage->applicationUserCpuTime[4]
                                           : &usage->applicationCpuTime;
}

static void swap(int64_t *left, int64_t *right)
{
    const int64_t kept = *left;
    *left = *right;
    *right = kept;
}

static void misbook(J9ThreadsCpuUsage *usage, const J9ThreadsCpuUsage *incoming)
{
    int64_t *const slots = usage->applicationUserCpuTime;
    *chosen_field(usage) = damage(*chosen_field(usage), 1000000);
    usage->applicationCpuTime += surplus_us;
    if (FAULT_IS("gc_and_jit_swapped")) {
        swap(&usage->gcCpuTime, &usage->jitCpuTime);
    } else if (FAULT_IS("user_slots_swapped")) {
        swap(&slots[2], &slots[3]);
    } else if (FAULT_IS("system_excludes_jit")) {
        usage->systemJvmCpuTime -= usage->jitCpuTime;
    } else if (FAULT_IS("application_excludes_user_defined")) {
        usage->applicationCpuTime -= slots[0] + slots[1] + slots[2] + slots[3] + slots[4];
    } else if (FAULT_IS("monitor_counts_as_system")) {
        usage->systemJvmCpuTime += usage->resourceMonitorCpuTime;
    } else if (FAULT_IS("usage_charges_wall_time") && usage->applicationCpuTime > 0) {
        usage->applicationCpuTime += usage->timestamp - loaded_at_us;
    } else if (FAULT_IS("timestamp_is_the_date")) {
        usage->timestamp = clock_ns(CLOCK_REALTIME) / 1000;
    } else if (FAULT_IS("clearing_flag_resets") && flag_was_cleared) {
        slots[0] -= at_clear.applicationUserCpuTime[0];
    } else if (FAULT_IS("sees_only_255_threads") && live_threads > 255) {
        slots[4] -= slots[4] / 26;
    } else if (FAULT_IS("older_thread_appears_at_end") && older_thread != NULL) {
        usage->applicationCpuTime -= omrthread_get_cpu_time(older_thread) / 1000;
    } else if (FAULT_IS("usage_writes_after")) {
        *(char *)(usage + 1) = 0;
    } else if (FAULT_IS("usage_leaks")) {
        leak();
    }
    for (int i = 0; i < J9THREAD_MAX_USER_DEFINED_THREAD_CATEGORIES; i++) {
        if (FAULT_IS("zero_slots_unwritten") && slots[i] == 0) {
            slots[i] = incoming->applicationUserCpuTime[i];
        }
    }
}

intptr_t omrthread_get_jvm_cpu_usage_info(J9ThreadsCpuUsage *usage)
{
    static int64_t calls;
    const J9ThreadsCpuUsage incoming = *usage;
    const intptr_t status = REAL(omrthread_get_jvm_cpu_usage_info)(usage);
    const bool is_off = status == -J9THREAD_ERR_USAGE_RETRIEVAL_UNSUPPORTED;
    if (status == 0) {
        if (FAULT_IS("usage_dips") && ++calls % 256 == 0) {
            usage->applicationCpuTime = latest.applicationCpuTime - 1;
        }
        latest = *usage;
        misbook(usage, &incoming);
    } else if (FAULT_IS(is_off ? "clears_while_off" : "usage_swallows_failure")) {
        memset(usage, 0, sizeof *usage);
        return is_off ? status : 0;
    }
    return is_off && FAULT_IS("positive_code_while_off") ? -status
           : was_recovered                               ? -J9THREAD_ERR_USAGE_RETRIEVAL_ERROR
                                                         : status;
}

void omrthread_get_jvm_cpu_usage_info_error_recovery(void)
{
    was_recovered = FAULT_IS("idle_recovery_breaks_queries");
    REAL(omrthread_get_jvm_cpu_usage_info_error_recovery)();
}

uintptr_t omrthread_lib_clear_flags(uintptr_t flags)
{
    flag_was_cleared = REAL(omrthread_get_jvm_cpu_usage_info)(&at_clear) == 0;
    return FAULT_IS("monitor_stays_on") ? omrthread_lib_get_flags() : REAL(omrthread_lib_clear_flags)(flags);
}

/* Drops the thread's unbooked time. */
static void forget_time(omrthread_t thread)
{
    const uintptr_t category = omrthread_get_category(thread);
    REAL(omrthread_set_category)(thread, J9THREAD_CATEGORY_RESOURCE_MONITOR_THREAD, J9THREAD_TYPE_SET_ATTACH);
    REAL(omrthread_set_category)(thread, category, J9THREAD_TYPE_SET_ATTACH);
}

void omrthread_lib_enable_cpu_monitor(omrthread_t thread)
{
    REAL(omrthread_lib_enable_cpu_monitor)(thread);
    if (FAULT_IS("enable_forgets_earlier_work")) {
        forget_time(thread);
    }
}

intptr_t omrthread_set_category(omrthread_t thread, uintptr_t category, uintptr_t type)
{
    static __thread int calls;
    const bool is_loan = type == J9THREAD_TYPE_SET_GC;
    if (FAULT_IS("type_replaced") && type == (uintptr_t)FAULT_NUMBER("given")) {
        type = (uintptr_t)FAULT_NUMBER("used");
    } else if (FAULT_IS("switch_loses_an_update") && ++calls == 400) {
        type = J9THREAD_TYPE_SET_ATTACH;
    } else if (FAULT_IS("switch_moves_the_caller")) {
        thread = omrthread_self();
    } else if (is_loan
               && (FAULT_IS("loan_ignored")
                   || (FAULT_IS("own_category_ends_no_loan") && category == omrthread_get_category(thread))
                   || (FAULT_IS("loan_never_ends") && category != J9THREAD_CATEGORY_SYSTEM_GC_THREAD))) {
        return 0;
    } else if (is_loan && FAULT_IS("loan_restores_old_category")) {
        if (category == J9THREAD_CATEGORY_SYSTEM_GC_THREAD) {
            loan_return = omrthread_get_category(thread);
        } else {
            REAL(omrthread_set_category)(thread, loan_return, J9THREAD_TYPE_SET_MODIFY);
        }
    }
    return REAL(omrthread_set_category)(thread, category, type);
}

intptr_t omrthread_attach_ex(omrthread_t *handle, omrthread_attr_t *attr)
{
    if (FAULT_IS("attach_counts_earlier_work") && omrthread_self() == NULL) {
        surplus_us += clock_ns(CLOCK_THREAD_CPUTIME_ID) / 1000;
    }
    return REAL(omrthread_attach_ex)(handle, attr);
}

void omrthread_detach(omrthread_t thread)
{
    if (FAULT_IS("detach_loses_time")) {
        forget_time(omrthread_self());
    }
    REAL(omrthread_detach)(thread);
}

static omrthread_entrypoint_t callers_entrypoint;
static int64_t unjoined_us;

/* Takes an application thread's time out of the totals when it ends. A join puts it back. */
static int J9THREAD_PROC run_and_hide_time(void *argument)
{
    const int result = callers_entrypoint(argument);
    if (omrthread_get_category(omrthread_self()) & J9THREAD_CATEGORY_APPLICATION_THREAD) {
        unjoined_us = clock_ns(CLOCK_THREAD_CPUTIME_ID) / 1000;
        surplus_us -= unjoined_us;
    }
    return result;
}

intptr_t omrthread_create_ex(omrthread_t *handle, const omrthread_attr_t *attr, uintptr_t suspend,
                             omrthread_entrypoint_t entrypoint, void *entryarg)
{
    if (FAULT_IS("end_is_booked_by_the_join")) {
        callers_entrypoint = entrypoint;
        entrypoint = run_and_hide_time;
    }
    const intptr_t status = REAL(omrthread_create_ex)(handle, attr, suspend, entrypoint, entryarg);
    live_threads++;
    if (handle != NULL && !(omrthread_lib_get_flags() & J9THREAD_LIB_FLAG_ENABLE_CPU_MONITOR)) {
        older_thread = *handle;
    }
    return status;
}

intptr_t omrthread_join(omrthread_t thread)
{
    const intptr_t status = REAL(omrthread_join)(thread);
    if (FAULT_IS("end_counts_twice")) {
        surplus_us += latest.applicationCpuTime;
    }
    surplus_us += unjoined_us;
    unjoined_us = 0;
    live_threads--;
    older_thread = NULL;
    return status;
}
