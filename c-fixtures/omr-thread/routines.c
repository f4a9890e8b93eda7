/* Short uses of the OMR thread library, for the circumstances and the ledger. */
#include "routines/routines.h"

#include "scripted/watched.h"

static void attach(void)
{
    const intptr_t status = omrthread_attach(NULL);
    fx_demand(NULL, status == 0, "omrthread_attach gave %ld", (long)status);
}

static void detach(void)
{
    omrthread_detach(omrthread_self());
}

static int J9THREAD_PROC call_body(void *body)
{
    (*(void (**)(void))body)();
    return 0;
}

static void call_from_created_thread(void (*body)(void))
{
    attach();
    omrthread_t thread = NULL;
    fx_omr_create(NULL, &thread, true, call_body, &body);
    omrthread_resume(thread);
    omrthread_join(thread);
    detach();
}

static const fx_routine routines[] = {
    {"times", .use = fx_omr_read_times},
    {"work", .use = fx_omr_work_between_readings, .only_if_named = true},
    {"attachment", sizeof(omrthread_t), fx_omr_attach_again, NULL, fx_omr_detach_again, .keeps_to_thread = true},
    {"attributes", sizeof(omrthread_attr_t), fx_omr_init_attributes, fx_omr_set_attributes, fx_omr_destroy_attributes,
     .is_error = false},
    {"thread", sizeof(fx_omr_worker), fx_omr_create_suspended, fx_omr_resume_and_read, fx_omr_join, .only_if_named = true},
    {"detached_thread", .use = fx_omr_run_detached, .only_if_named = true},
    {"usage", .use = fx_omr_query_usage, .only_if_named = true},
    {"sleep", .use = fx_omr_sleep, .only_if_named = true},
    {"refusals", .use = fx_omr_be_refused, .is_error = true},
    {"huge_stack", .use = fx_omr_ask_for_a_huge_stack, .is_error = true, .only_if_named = true},
};

static const fx_routine_set set = {
    routines,
    sizeof routines / sizeof *routines,
    .prepare = fx_omr_find_clocks,
    .enter_thread = attach,
    .leave_thread = detach,
    /* A detached thread may still be ending, so the library cannot be shut down. The ledgers look for leaks. */
    .conclude = fx_excuse_leaks,
    .call_back = call_from_created_thread,
};
FX_ROUTINES(set)
