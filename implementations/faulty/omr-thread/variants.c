/* Conforming libraries that tell the time differently from the reference. */
#include "clocks.h"

static int64_t coarse(int64_t time, int64_t ns_per_unit)
{
    const int64_t step = FAULT_NUMBER("step_ns") / ns_per_unit;
    return step == 0 || time < 0 ? time : (time + (FAULT_IS("nearest") ? step / 2 : 0)) / step * step;
}

intptr_t omrthread_get_thread_times(omrthread_thread_time_t *times)
{
    times_ns read;
    omrthread_thread_time_t real;
    if (FAULT_IS("proc")) {
        if (!proc_ns("/proc/thread-self/stat", &read)) {
            return -1;
        }
    } else {
        if (FAULT_IS("refreshed")) {
            clock_ns(CLOCK_THREAD_CPUTIME_ID);
        }
        if (REAL(omrthread_get_thread_times)(&real) != 0) {
            return -1;
        }
        read = (times_ns){real.userTime, real.sysTime};
    }
    *times = (omrthread_thread_time_t){.userTime = coarse(read.user, 1), .sysTime = coarse(read.system, 1)};
    return 0;
}

intptr_t omrthread_get_process_times(omrthread_process_time_t *times)
{
    times_ns read;
    if (FAULT_IS("proc") && times != NULL) {
        if (!proc_ns("/proc/self/stat", &read)) {
            return -2;
        }
        *times = (omrthread_process_time_t){._userTime = read.user, ._systemTime = read.system};
        return 0;
    }
    const intptr_t status = REAL(omrthread_get_process_times)(times);
    if (status == 0) {
        *times = (omrthread_process_time_t){._userTime = coarse(times->_userTime, 1),
                                            ._systemTime = coarse(times->_systemTime, 1)};
    }
    return status;
}

intptr_t omrthread_get_cpu_time_ex(omrthread_t thread, int64_t *time)
{
    times_ns read;
    if (FAULT_IS("proc")) {
        if (!proc_thread_ns(thread, &read)) {
            return J9THREAD_ERR_NO_SUCH_THREAD;
        }
        *time = read.user + read.system;
        return 0;
    }
    const intptr_t status = REAL(omrthread_get_cpu_time_ex)(thread, time);
    if (status == 0) {
        *time = coarse(*time, 1);
    }
    return status != 0 && FAULT_IS("plain_codes") ? J9THREAD_ERR : status;
}

int64_t omrthread_get_cpu_time(omrthread_t thread)
{
    int64_t time;
    return omrthread_get_cpu_time_ex(thread, &time) == 0 ? time : -1;
}

int64_t omrthread_get_self_cpu_time(omrthread_t self)
{
    return omrthread_get_cpu_time(self);
}

int64_t omrthread_get_user_time(omrthread_t thread)
{
    return FAULT_IS("full_port") ? thread_ns(thread).user : -1;
}

int64_t omrthread_get_self_user_time(omrthread_t self)
{
    return omrthread_get_user_time(self);
}

int64_t omrthread_get_process_cpu_time(void)
{
    return FAULT_IS("full_port") ? clock_ns(CLOCK_PROCESS_CPUTIME_ID) : -1;
}

intptr_t omrthread_get_jvm_cpu_usage_info(J9ThreadsCpuUsage *usage)
{
    const intptr_t status = REAL(omrthread_get_jvm_cpu_usage_info)(usage);
    int64_t *const fields[] = {&usage->timestamp,        &usage->applicationCpuTime, &usage->resourceMonitorCpuTime,
                               &usage->systemJvmCpuTime, &usage->gcCpuTime,          &usage->jitCpuTime};
    for (size_t i = 0; status == 0 && i < sizeof fields / sizeof *fields; i++) {
        *fields[i] = coarse(*fields[i], 1000);
    }
    for (int i = 0; status == 0 && i < J9THREAD_MAX_USER_DEFINED_THREAD_CATEGORIES; i++) {
        usage->applicationUserCpuTime[i] = coarse(usage->applicationUserCpuTime[i], 1000);
    }
    return status;
}
