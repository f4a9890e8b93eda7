/* The steps of the routines that ../routines.c lists. */
#ifndef TICKPROOF_REALM_ROUTINES_H
#define TICKPROOF_REALM_ROUTINES_H

#include "../shared/operation.h"
#include "circumstances/routines.h"

#pragma GCC visibility push(hidden)

FX_SOURCE("reads.c")
void build_own_response(fx_life *life);
bool read_own_response(fx_life *life);
bool be_refused_a_read(fx_life *life);
bool read_in_reused_storage(fx_life *life);
void free_own_response(fx_life *life);

FX_SOURCE("operations.c")
typedef struct {
    operation operation;
    realm_user_event_t may_start, answered;
    fx_atomic responses;
} profiled;

/* Starts the runtime on the first call. */
void need_runtime(void);
void stop_runtime(void);
void submit_task(fx_life *life);
void submit_copy(fx_life *life);
void submit_instance(fx_life *life);
bool let_it_run(fx_life *life);
void await_its_response(fx_life *life);
bool request_thrice(fx_life *life);
bool be_refused_a_request(fx_life *life);
bool fail_and_cancel(fx_life *life);

FX_SOURCE("events.c")
bool wait_out_a_limit(fx_life *life);
bool wake_several_waiters(fx_life *life);
bool trigger_a_chain(fx_life *life);

FX_SOURCE("tasks.c")
void register_own_task(fx_life *life);
bool run_own_task(fx_life *life);

FX_SOURCE("arguments.c")
bool query_with_every_limit(fx_life *life);
/* Needs the parameter `outcome` to be "poisoned". */
bool spread_poison(fx_life *life);
bool queue_by_priority(fx_life *life);

FX_SOURCE("transfers.c")
bool copy_a_random_box(fx_life *life);

FX_SOURCE("callbacks.c")
typedef struct {
    realm_processor_query_t processors;
    realm_memory_query_t memories;
} queries;

void create_queries(fx_life *life);
bool iterate_queries(fx_life *life);
void destroy_queries(fx_life *life);
/* The parameter `called_by` is "task", "response", "query" or "memory query". */
void call_from_library(void (*body)(void));

#pragma GCC visibility pop
#endif
