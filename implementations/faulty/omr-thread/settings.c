/* Makes one mistake in storing or checking a category, an attribute or a flag. */
#include "narrow.h"

#include <thread_api.h>

static bool is_lent;
static uint32_t last_attr_category = J9THREAD_CATEGORY_SYSTEM_THREAD;

intptr_t omrthread_set_category(omrthread_t thread, uintptr_t category, uintptr_t type)
{
    if (type == J9THREAD_TYPE_SET_GC) {
        is_lent = category == J9THREAD_CATEGORY_SYSTEM_GC_THREAD;
    }
    if (FAULT_IS("last_category_refused") && category == J9THREAD_USER_DEFINED_THREAD_CATEGORY_5) {
        return -1;
    }
    if (FAULT_IS("sixth_category_accepted") && category == 0x6100) {
        return 0;
    }
    const intptr_t status =
        REAL(omrthread_set_category)(thread, FAULT_IS("category_16_bits") ? (uint16_t)category : category, type);
    if (status != 0 && FAULT_IS("invalid_category_resets")) {
        REAL(omrthread_set_category)(thread, J9THREAD_CATEGORY_SYSTEM_THREAD, type);
    }
    return status;
}

uintptr_t omrthread_get_category(omrthread_t thread)
{
    return is_lent && FAULT_IS("loan_shows") ? J9THREAD_CATEGORY_SYSTEM_GC_THREAD
                                             : REAL(omrthread_get_category)(thread);
}

intptr_t omrthread_attach_ex(omrthread_t *handle, omrthread_attr_t *attr)
{
    if (FAULT_IS("repeated_attach_changes_category")) {
        omrthread_detach(NULL);
    }
    return REAL(omrthread_attach_ex)(handle, FAULT_IS("attach_ignores_attributes") ? NULL : attr);
}

intptr_t omrthread_create_ex(omrthread_t *handle, const omrthread_attr_t *attr, uintptr_t suspend,
                             omrthread_entrypoint_t entrypoint, void *entryarg)
{
    if (FAULT_IS("attributes_share_a_category") && attr != NULL) {
        REAL(omrthread_attr_set_category)((omrthread_attr_t *)attr, last_attr_category);
    }
    return REAL(omrthread_create_ex)(handle, attr, suspend, entrypoint, entryarg);
}

intptr_t omrthread_attr_set_category(omrthread_attr_t *attr, uint32_t category)
{
    const intptr_t status = REAL(omrthread_attr_set_category)(attr, category);
    last_attr_category = status == 0 ? category : last_attr_category;
    return status == J9THREAD_ERR_INVALID_VALUE && FAULT_IS("attr_accepts_any_category") ? 0 : status;
}

intptr_t omrthread_attr_set_priority(omrthread_attr_t *attr, omrthread_prio_t priority)
{
    const bool slips = FAULT_IS("attr_priority_off_by_one")
                           ? priority == J9THREAD_PRIORITY_MAX + 1
                           : FAULT_IS("attr_priority_signed") && (intptr_t)priority < 0;
    return REAL(omrthread_attr_set_priority)(attr, slips ? J9THREAD_PRIORITY_MAX : priority);
}

intptr_t omrthread_attr_set_detachstate(omrthread_attr_t *attr, omrthread_detachstate_t state)
{
    const bool is_ignored = FAULT_IS("joinable_sticks") && state == J9THREAD_CREATE_DETACHED;
    return is_ignored ? 0 : REAL(omrthread_attr_set_detachstate)(attr, state);
}

intptr_t omrthread_attr_destroy(omrthread_attr_t *attr)
{
    volatile char *const block = attr == NULL ? NULL : (char *)*attr;
    if (attr != NULL && *attr != NULL && (FAULT_IS("destroy_keeps_pointer") || FAULT_IS("destroy_leaks"))) {
        *attr = FAULT_IS("destroy_leaks") ? NULL : *attr;
        return 0;
    }
    const intptr_t status = REAL(omrthread_attr_destroy)(attr);
    if (FAULT_IS("destroy_reads_after_free") && block != NULL) {
        (void)*block;
    }
    return FAULT_IS("second_destroy_succeeds") ? 0 : status;
}

uintptr_t omrthread_lib_set_flags(uintptr_t flags)
{
    const uintptr_t previous = REAL(omrthread_lib_set_flags)(FAULT_IS("flags_in_an_int") ? flags & INT32_MAX : flags);
    if (FAULT_IS("set_flags_replaces")) {
        omrthread_lib_clear_flags(~flags);
    }
    return FAULT_IS("set_flags_returns_new") ? previous | flags : previous;
}

uintptr_t omrthread_lib_clear_flags(uintptr_t flags)
{
    const uintptr_t previous = REAL(omrthread_lib_clear_flags)(flags);
    if (FAULT_IS("clear_flags_toggles")) {
        REAL(omrthread_lib_set_flags)(flags & ~previous);
    }
    return previous;
}
