/* Books time without a lock. A plain count runs beside an atomic one, and each update that it loses
 * takes one stretch of work off the totals. */
#include "clocks.h"

#include <stdatomic.h>

static volatile int64_t plain_count;
static atomic_llong true_count, stretch_us;

static void book_without_a_lock(const char *function)
{
    static __thread int64_t last_us;
    if (FAULT_HAS("function", function)) {
        const int64_t seen = plain_count, now_us = clock_ns(CLOCK_THREAD_CPUTIME_ID) / 1000;
        plain_count = seen + 1;
        true_count++;
        stretch_us = now_us - last_us > stretch_us ? now_us - last_us : stretch_us;
        last_us = now_us;
    }
}

intptr_t omrthread_set_category(omrthread_t thread, uintptr_t category, uintptr_t type)
{
    book_without_a_lock("set_category");
    return REAL(omrthread_set_category)(thread, category, type);
}

void omrthread_detach(omrthread_t thread)
{
    book_without_a_lock("detach");
    REAL(omrthread_detach)(thread);
}

intptr_t omrthread_get_jvm_cpu_usage_info(J9ThreadsCpuUsage *usage)
{
    const intptr_t status = REAL(omrthread_get_jvm_cpu_usage_info)(usage);
    /* In this order, an update in progress is never taken for a lost one. */
    const int64_t made = true_count, lost = made - plain_count;
    if (status == 0 && lost > 0) {
        usage->applicationCpuTime -= lost * stretch_us;
    }
    return status;
}
