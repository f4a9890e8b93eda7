/* What the library stores and checks: attributes, categories and flags. No clock is read. */
#include <thread_api.h> /* First, to prove that it stands alone. */

#include "guarded_heap.h"
#include "kernel_thread.h"
#include "ledger/leaks.h"
#include "scenario.h"

static omrthread_t main_thread;

static const uint32_t valid_categories[] = {0x3, 0x5, 0x10, 0x100, 0x1100, 0x2100, 0x3100, 0x4100, 0x5100, 0x1};
static const uint32_t invalid_categories[] = {0,      0x2,    0x4,    0x7,    0x11,    0x101,     0x110,
                                              0x1000, 0x1101, 0x6100, 0xF100, 0x10100, UINT32_MAX};

static void set_categories(void)
{
    FX_LIST("accepted");
    FX_LIST("categories");
    for (size_t i = 0; i < COUNT_OF(valid_categories); i++) {
        FX_INT("accepted", omrthread_set_category(main_thread, valid_categories[i], (uintptr_t)fx_param("type")));
        FX_INT("categories", omrthread_get_category(main_thread));
    }
}

static void refuse_categories(void)
{
    omrthread_set_category(main_thread, J9THREAD_CATEGORY_SYSTEM_JIT_THREAD, J9THREAD_TYPE_SET_MODIFY);
    FX_LIST("refused");
    for (size_t i = 0; i < COUNT_OF(invalid_categories); i++) {
        FX_INT("refused", omrthread_set_category(main_thread, invalid_categories[i], (uintptr_t)fx_param("type")));
    }
    const uintptr_t top_bit = ~(UINTPTR_MAX >> 1);
    FX_INT("refused", omrthread_set_category(main_thread, top_bit | J9THREAD_CATEGORY_APPLICATION_THREAD,
                                             (uintptr_t)fx_param("type")));
    FX_INT("category", omrthread_get_category(main_thread));
}

static void loan_to_gc(void)
{
    static const uintptr_t steps[][2] = {
        {J9THREAD_CATEGORY_APPLICATION_THREAD, J9THREAD_TYPE_SET_MODIFY},
        {J9THREAD_CATEGORY_SYSTEM_GC_THREAD, J9THREAD_TYPE_SET_GC},
        {J9THREAD_USER_DEFINED_THREAD_CATEGORY_2, J9THREAD_TYPE_SET_MODIFY},
        {J9THREAD_CATEGORY_SYSTEM_JIT_THREAD, J9THREAD_TYPE_SET_GC},
        {0, J9THREAD_TYPE_SET_GC},
    };
    FX_LIST("accepted");
    FX_LIST("categories");
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        FX_INT("accepted", omrthread_set_category(main_thread, steps[i][0], steps[i][1]));
        FX_INT("categories", omrthread_get_category(main_thread));
    }
}

static int J9THREAD_PROC wait_at(void *gate)
{
    fx_gate_wait(gate);
    return 0;
}

/* All the attributes exist before any is used, and a refused value follows each accepted one. */
static void created_categories(void)
{
    static fx_gate released = FX_GATE_INIT;
    omrthread_attr_t attrs[COUNT_OF(valid_categories)];
    omrthread_t threads[COUNT_OF(valid_categories)];
    for (size_t i = 0; i < COUNT_OF(attrs); i++) {
        attrs[i] = joinable_attributes(valid_categories[i]);
        omrthread_attr_set_category(&attrs[i], invalid_categories[i]);
    }
    for (size_t i = 0; i < COUNT_OF(attrs); i++) {
        must_succeed(omrthread_create_ex(&threads[i], &attrs[i], 0, wait_at, &released), "omrthread_create_ex");
        omrthread_attr_destroy(&attrs[i]);
    }
    FX_LIST("categories");
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        FX_INT("categories", omrthread_get_category(threads[i]));
    }
    omrthread_set_category(threads[0], J9THREAD_CATEGORY_APPLICATION_THREAD, J9THREAD_TYPE_SET_MODIFY);
    FX_INT("changed_by_main", omrthread_get_category(threads[0]));
    FX_INT("category", omrthread_get_category(main_thread));
    fx_gate_open(&released);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        omrthread_join(threads[i]);
    }
}

static void attached_categories(void)
{
    omrthread_attr_t first = joinable_attributes(J9THREAD_USER_DEFINED_THREAD_CATEGORY_4);
    omrthread_attr_t second = joinable_attributes(J9THREAD_CATEGORY_SYSTEM_JIT_THREAD);
    omrthread_attr_t fresh;
    must_succeed(omrthread_attr_init(&fresh), "omrthread_attr_init");
    FX_LIST("accepted");
    FX_LIST("categories");
    omrthread_attr_t *const attrs[] = {&first, &second, &fresh};
    /* Only the second attach finds the thread attached. */
    const int detaches[] = {1, 0, 2};
    for (int i = 0; i < 3; i++) {
        for (int held = detaches[i]; held > 0; held--) {
            omrthread_detach(main_thread);
        }
        FX_INT("accepted", omrthread_attach_ex(&main_thread, attrs[i]));
        FX_INT("categories", omrthread_get_category(main_thread));
        omrthread_attr_destroy(attrs[i]);
    }
}

static void attribute_values(void)
{
    omrthread_attr_t *attr = fx_guarded(sizeof *attr);
    FX_LIST("accepted");
    FX_LIST("refused");
    FX_INT("accepted", omrthread_attr_init(attr));
    FX_INT("accepted", omrthread_attr_set_detachstate(attr, J9THREAD_CREATE_JOINABLE));
    FX_INT("accepted", omrthread_attr_set_detachstate(attr, J9THREAD_CREATE_DETACHED));
    FX_INT("accepted", omrthread_attr_set_stacksize(attr, ROOMY_STACK));
    FX_INT("accepted", omrthread_attr_set_stacksize(attr, 0));
    for (omrthread_prio_t priority = J9THREAD_PRIORITY_MIN; priority <= J9THREAD_PRIORITY_MAX; priority++) {
        FX_INT("accepted", omrthread_attr_set_priority(attr, priority));
    }
    for (size_t i = 0; i < COUNT_OF(valid_categories); i++) {
        FX_INT("accepted", omrthread_attr_set_category(attr, valid_categories[i]));
    }
    const omrthread_prio_t too_high[] = {J9THREAD_PRIORITY_MAX + 1, 0x105, 0x10005, ~(UINTPTR_MAX >> 1) + 5,
                                         UINTPTR_MAX};
    for (size_t i = 0; i < COUNT_OF(too_high); i++) {
        FX_INT("refused", omrthread_attr_set_priority(attr, too_high[i]));
    }
    for (size_t i = 0; i < COUNT_OF(invalid_categories); i++) {
        FX_INT("refused", omrthread_attr_set_category(attr, invalid_categories[i]));
    }
    FX_INT("name_status", omrthread_attr_set_name(attr, "worker"));
    FX_INT("accepted", omrthread_attr_destroy(attr));
}

static void absent_attributes(void)
{
    omrthread_attr_t destroyed = joinable_attributes(J9THREAD_CATEGORY_SYSTEM_THREAD);
    omrthread_attr_destroy(&destroyed);
    FX_BOOL("destroy_stores_null", destroyed == NULL);
    destroyed = NULL;
    omrthread_attr_t *attr = fx_param_is("attr", "null") ? NULL : &destroyed;
    FX_LIST("refused");
    FX_INT("refused", omrthread_attr_destroy(attr));
    FX_INT("refused", omrthread_attr_set_detachstate(attr, J9THREAD_CREATE_JOINABLE));
    FX_INT("refused", omrthread_attr_set_category(attr, J9THREAD_CATEGORY_APPLICATION_THREAD));
    FX_INT("refused", omrthread_attr_set_stacksize(attr, ROOMY_STACK));
    FX_INT("refused", omrthread_attr_set_priority(attr, J9THREAD_PRIORITY_NORMAL));
}

static void init_and_destroy(void *unused)
{
    (void)unused;
    omrthread_attr_t attr = joinable_attributes(J9THREAD_CATEGORY_SYSTEM_THREAD);
    omrthread_attr_set_name(&attr, "worker");
    omrthread_attr_destroy(&attr);
}

static void attribute_heap(void)
{
    fx_observe_leaks(init_and_destroy, NULL, fx_param("rounds"), 0);
}

static fx_gate descended = FX_GATE_INIT;
static uintptr_t descender;
enum { DEEP_STACK = 16 << 20, FRAME = 2048 };

/* Frames are smaller than a page, so that a short stack faults at its guard page. */
static int descend_by(int frames)
{
    volatile char frame[FRAME];
    frame[0] = frame[FRAME - 1] = 1;
    frame[0] = (char)(frames == 0 ? 0 : descend_by(frames - 1));
    return frame[0];
}

static int J9THREAD_PROC descend(void *unused)
{
    (void)unused;
    descend_by((8 << 20) / FRAME + 64);
    descender = own_kernel_id();
    fx_gate_open(&descended);
    return 0;
}

/* More than the 8 MiB that a thread commonly gets anyway. */
static void deep_stack(void)
{
    omrthread_attr_t attr;
    must_succeed(omrthread_attr_init(&attr), "omrthread_attr_init");
    omrthread_attr_set_stacksize(&attr, DEEP_STACK);
    must_succeed(fx_param_is("call", "create")
                     ? omrthread_create(NULL, DEEP_STACK, J9THREAD_PRIORITY_NORMAL, 0, descend, NULL)
                     : omrthread_create_ex(NULL, &attr, 0, descend, NULL),
                 "creating the thread");
    omrthread_attr_destroy(&attr);
    const bool has_descended = opens_within_ms(&descended, 20000);
    FX_BOOL("descended", has_descended);
    if (!has_descended || !await_gone(descender)) {
        leave_library_running();
    }
}

/* OMR gives this bit no meaning. */
enum { SPARE_FLAG = 0x40000000 };

static void flags(void)
{
    const uintptr_t initial = omrthread_lib_get_flags();
    const uintptr_t monitor = J9THREAD_LIB_FLAG_ENABLE_CPU_MONITOR;
    FX_UINT("initial", initial);
    FX_LIST("changes");
    FX_UINT("changes", initial ^ omrthread_lib_set_flags(SPARE_FLAG));
    FX_UINT("changes", initial ^ omrthread_lib_set_flags(monitor));
    FX_UINT("changes", initial ^ omrthread_lib_set_flags(monitor));
    FX_UINT("changes", initial ^ omrthread_lib_clear_flags(monitor));
    FX_UINT("changes", initial ^ omrthread_lib_clear_flags(monitor));
    FX_UINT("changes", initial ^ omrthread_lib_get_flags());
    omrthread_lib_enable_cpu_monitor(main_thread);
    FX_UINT("changes", initial ^ omrthread_lib_clear_flags(monitor | SPARE_FLAG));
    FX_UINT("changes", initial ^ omrthread_lib_get_flags());
    const uintptr_t top_bit = ~(UINTPTR_MAX >> 1);
    omrthread_lib_set_flags(top_bit);
    omrthread_lib_clear_flags(SPARE_FLAG);
    FX_BOOL("top_bit_is_set", omrthread_lib_get_flags() == (initial | top_bit));
    FX_BOOL("top_bit_is_cleared",
            omrthread_lib_clear_flags(top_bit) == (initial | top_bit) && omrthread_lib_get_flags() == initial);
}

int main(int argc, char **argv)
{
    static const scenario scenarios[] = {
        {"set_categories", set_categories},
        {"refuse_categories", refuse_categories},
        {"loan_to_gc", loan_to_gc},
        {"created_categories", created_categories},
        {"attached_categories", attached_categories},
        {"attribute_values", attribute_values},
        {"absent_attributes", absent_attributes},
        {"attribute_heap", attribute_heap},
        {"deep_stack", deep_stack},
        {"flags", flags},
    };
    fx_begin(argc, argv);
    if (!fx_param_is("scenario", "attribute_heap")) {
        fx_guard_heap();
    }
    must_succeed(omrthread_attach(&main_thread), "omrthread_attach");
    run_scenario(scenarios, COUNT_OF(scenarios));
    return shut_down_and_end(true);
}
