#include "ledger.h"

const category_entry known_categories[CATEGORY_COUNT] = {
    {"system", J9THREAD_CATEGORY_SYSTEM_THREAD, SYSTEM},
    {"gc", J9THREAD_CATEGORY_SYSTEM_GC_THREAD, SYSTEM},
    {"jit", J9THREAD_CATEGORY_SYSTEM_JIT_THREAD, SYSTEM},
    {"monitor", J9THREAD_CATEGORY_RESOURCE_MONITOR_THREAD, MONITOR},
    {"application", J9THREAD_CATEGORY_APPLICATION_THREAD, APPLICATION},
    {"user_1", J9THREAD_USER_DEFINED_THREAD_CATEGORY_1, APPLICATION},
    {"user_2", J9THREAD_USER_DEFINED_THREAD_CATEGORY_2, APPLICATION},
    {"user_3", J9THREAD_USER_DEFINED_THREAD_CATEGORY_3, APPLICATION},
    {"user_4", J9THREAD_USER_DEFINED_THREAD_CATEGORY_4, APPLICATION},
    {"user_5", J9THREAD_USER_DEFINED_THREAD_CATEGORY_5, APPLICATION},
};

static struct {
    pthread_mutex_t lock;
    int64_t least_ns[CATEGORY_COUNT], most_ns[CATEGORY_COUNT];
    /* Whether any thread has been in the category. */
    bool used[CATEGORY_COUNT];
    int64_t all_work_ns;
} ledger = {.lock = PTHREAD_MUTEX_INITIALIZER, .used = {[SYSTEM] = true}};

uint32_t use_category(int category)
{
    pthread_mutex_lock(&ledger.lock);
    ledger.used[category] = ledger.used[known_categories[category].within] = true;
    pthread_mutex_unlock(&ledger.lock);
    return known_categories[category].code;
}

void record_work(int category, int64_t worked_ns, int64_t due_ns, int64_t allowed_ns)
{
    pthread_mutex_lock(&ledger.lock);
    ledger.all_work_ns += worked_ns;
    for (int total = 0; total < CATEGORY_COUNT; total++) {
        if (total == category || total == known_categories[category].within) {
            ledger.least_ns[total] += due_ns;
            ledger.most_ns[total] += allowed_ns;
        }
    }
    pthread_mutex_unlock(&ledger.lock);
}

int64_t category_total_us(const J9ThreadsCpuUsage *usage, int category)
{
    const int64_t named[USER_1] = {usage->systemJvmCpuTime, usage->gcCpuTime, usage->jitCpuTime,
                                   usage->resourceMonitorCpuTime, usage->applicationCpuTime};
    return category < USER_1 ? named[category] : usage->applicationUserCpuTime[category - USER_1];
}

int64_t overhead_us(void)
{
    const int64_t overhead_ns = fx_process_cpu().total_ns - ledger.all_work_ns;
    return overhead_ns > 0 ? overhead_ns / 1000 : 0;
}

void begin_totals(void)
{
    FX_LIST("system_off_by_us");
    FX_LIST("gc_off_by_us");
    FX_LIST("jit_off_by_us");
    FX_LIST("monitor_off_by_us");
    FX_LIST("application_off_by_us");
    FX_LIST("user_defined_off_by_us");
    FX_LIST("unused_totals_us");
}

void observe_totals(const J9ThreadsCpuUsage *usage)
{
    const int64_t spare_us = overhead_us();
    int64_t off_by_us[CATEGORY_COUNT];
    pthread_mutex_lock(&ledger.lock);
    for (int i = 0; i < CATEGORY_COUNT; i++) {
        off_by_us[i] = fx_off_by(category_total_us(usage, i), ledger.least_ns[i] / 1000,
                                 ledger.most_ns[i] / 1000 + spare_us);
        if (!ledger.used[i]) {
            FX_INT("unused_totals_us", category_total_us(usage, i));
        }
        if (i >= USER_1) {
            FX_INT("user_defined_off_by_us", off_by_us[i]);
        }
    }
    pthread_mutex_unlock(&ledger.lock);
    FX_INT("system_off_by_us", off_by_us[SYSTEM]);
    FX_INT("gc_off_by_us", off_by_us[GC]);
    FX_INT("jit_off_by_us", off_by_us[JIT]);
    FX_INT("monitor_off_by_us", off_by_us[MONITOR]);
    FX_INT("application_off_by_us", off_by_us[APPLICATION]);
}
