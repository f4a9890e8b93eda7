#include "routines.h"

void fx_omr_demand_status(const fx_life *life, const char *call, intptr_t status, intptr_t due)
{
    fx_demand(life, (status < 0 ? status : status & ~J9THREAD_ERR_OS_ERRNO_SET) == due, "%s gave %ld, not %ld", call,
              (long)status, (long)due);
}

void fx_omr_init_attributes(fx_life *life)
{
    omrthread_attr_t *attr = life->state;
    DEMAND_STATUS(omrthread_attr_init(attr), 0);
}

/* Twice over, so that each value replaces an earlier one. */
bool fx_omr_set_attributes(fx_life *life)
{
    omrthread_attr_t *attr = life->state;
    DEMAND_STATUS(omrthread_attr_set_detachstate(attr, J9THREAD_CREATE_JOINABLE), 0);
    DEMAND_STATUS(omrthread_attr_set_category(attr, J9THREAD_CATEGORY_APPLICATION_THREAD), 0);
    DEMAND_STATUS(omrthread_attr_set_stacksize(attr, 1 << 20), 0);
    DEMAND_STATUS(omrthread_attr_set_priority(attr, J9THREAD_PRIORITY_NORMAL), 0);
    const intptr_t named = omrthread_attr_set_name(attr, "a worker");
    fx_demand(life, named == 0 || named == J9THREAD_ERR_UNSUPPORTED_ATTR, "omrthread_attr_set_name gave %ld", (long)named);
    return life->uses == 0;
}

void fx_omr_destroy_attributes(fx_life *life)
{
    omrthread_attr_t *attr = life->state;
    DEMAND_STATUS(omrthread_attr_destroy(attr), 0);
}

static int J9THREAD_PROC never_run(void *unused)
{
    (void)unused;
    fx_demand(NULL, false, "a thread that was refused ran");
    return 0;
}

bool fx_omr_be_refused(fx_life *life)
{
    omrthread_attr_t attr;
    J9ThreadsCpuUsage usage;
    DEMAND_STATUS(omrthread_attr_init(&attr), 0);
    DEMAND_STATUS(omrthread_attr_set_category(&attr, 2), J9THREAD_ERR_INVALID_VALUE);
    DEMAND_STATUS(omrthread_attr_set_priority(&attr, J9THREAD_PRIORITY_MAX + 1), J9THREAD_ERR_INVALID_VALUE);
    DEMAND_STATUS(omrthread_attr_destroy(&attr), 0);
    DEMAND_STATUS(omrthread_attr_destroy(&attr), J9THREAD_ERR_INVALID_ATTR);
    omrthread_attr_set_name(&attr, "destroyed");
    DEMAND_STATUS(omrthread_create(NULL, 0, J9THREAD_PRIORITY_MAX + 1, 0, never_run, NULL), -J9THREAD_INVALID_ARGUMENT);
    DEMAND_STATUS(omrthread_set_category(omrthread_self(), 2, J9THREAD_TYPE_SET_MODIFY), -1);
    DEMAND_STATUS(omrthread_join(NULL), J9THREAD_INVALID_ARGUMENT);
    DEMAND_STATUS(omrthread_join(omrthread_self()), J9THREAD_INVALID_ARGUMENT);
    DEMAND_STATUS(omrthread_sleep(-1), J9THREAD_INVALID_ARGUMENT);
    DEMAND_STATUS(omrthread_get_process_times(NULL), -1);
    /* Refused unless another routine has turned the monitor on. */
    omrthread_get_jvm_cpu_usage_info(&usage);
    return false;
}
