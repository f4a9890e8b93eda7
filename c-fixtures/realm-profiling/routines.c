/* Short uses of Realm's API, for the circumstances and the ledger. Those in reads.c need no runtime. */
#include "routines/routines.h"

static const fx_routine routines[] = {
    {"response", sizeof(response_bytes), build_own_response, read_own_response, free_own_response, .is_error = false},
    {"refused_read", sizeof(response_bytes), build_own_response, be_refused_a_read, free_own_response, .is_error = true},
    {"task", sizeof(profiled), submit_task, let_it_run, await_its_response, .only_if_named = true},
    {"copy", sizeof(profiled), submit_copy, let_it_run, await_its_response, .only_if_named = true},
    {"instance", sizeof(profiled), submit_instance, let_it_run, await_its_response, .only_if_named = true},
    {"query", sizeof(queries), create_queries, iterate_queries, destroy_queries, .only_if_named = true},
    {"reused_storage", sizeof(response_bytes), .use = read_in_reused_storage, .only_if_named = true},
    {"equal_requests", .use = request_thrice, .only_if_named = true},
    {"own_task", sizeof(fx_atomic), register_own_task, run_own_task, .only_if_named = true},
    {"timeout", .use = wait_out_a_limit, .only_if_named = true},
    {"waiters", .use = wake_several_waiters, .only_if_named = true},
    {"chain", .use = trigger_a_chain, .only_if_named = true},
    {"limits", .use = query_with_every_limit, .only_if_named = true},
    {"poison", .use = spread_poison, .only_if_named = true},
    {"priorities", .use = queue_by_priority, .only_if_named = true},
    {"random_copy", .use = copy_a_random_box, .only_if_named = true},
    {"refused_request", .use = be_refused_a_request, .is_error = true, .only_if_named = true},
    {"failed_instance", .use = fail_and_cancel, .is_error = true, .only_if_named = true},
};

static const fx_routine_set set = {routines, COUNT_OF(routines), .conclude = stop_runtime, .call_back = call_from_library};
FX_ROUTINES(set)
