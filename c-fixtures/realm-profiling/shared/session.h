/* A started runtime, and a record of the responses that it delivers. */
#ifndef TICKPROOF_REALM_SESSION_H
#define TICKPROOF_REALM_SESSION_H

#include "wire.h"

#include "fixture.h"
#include "fx_atomic.h"

#pragma GCC visibility push(hidden)

enum {
    TASK_CALL = REALM_TASK_ID_FIRST_AVAILABLE, /* Its arguments are a `call`. */
    TASK_DISCARD,
    TASK_RESPONSE,
    /* Equal to TASK_RESPONSE in its low sixteen bits. */
    TASK_OTHER_RESPONSE = TASK_RESPONSE + 0x10000
};

typedef struct {
    void (*body)(void *);
    void *argument;
} call;

typedef struct {
    response_bytes bytes;
    realm_processor_t processor;
    realm_task_func_id_t task;
    int64_t arrived_ns;
} delivery;

/* Where the machine has only one CPU or memory, both entries name it. */
extern struct session {
    realm_runtime_t runtime;
    realm_processor_t cpus[2];
    realm_memory_t memories[2];
    fx_atomic responses;
    bool forgets_responses; /* They are only counted. */
} session;

/* A call that only sets the scene. If it fails, that is observed and the fixture ends. */
#define REQUIRE(expression) require_success(expression, #expression)
void require_success(realm_status_t status, const char *expression);
_Noreturn void give_up(const char *reason);

void session_start(void);
void session_find_memories(void);
/* Registers TASK_CALL on processors of this kind, and returns one or REALM_NO_PROC. */
realm_processor_t session_use_kind(realm_processor_kind_t kind);
/* Lets stray responses run, and shuts down. The deliveries stay readable. */
void session_stop(void);

/* Waits until the counter reaches `count`, or has stood still for `patience_ms`. */
bool await_count(fx_atomic *counter, size_t count);
/* Returns whether the event is poisoned. */
bool await_event(realm_event_t event);
/* Lets everything that is ready on the CPUs run. */
void drain_cpus(void);

size_t response_count(void);
/* In order of arrival. Gives up if there is none. */
const delivery *delivery_at(size_t index);
/* Drops the first `count`, which must have been kept. */
void forget_deliveries(size_t count);
/* Waits for the first `count` responses, and gives the one of them that measures `id`. */
const delivery *delivery_with(measurement_id id, size_t count);

/* For TASK_RESPONSE on the second CPU. */
realm_profiling_request_t request_for(measurement_id *ids, size_t count);
realm_event_t spawn_call(realm_processor_t processor, call what, realm_profiling_request_t *request,
                         realm_event_t wait_on);
realm_user_event_t new_user_event(void);
void trigger(realm_user_event_t event);

/* A task that keeps its processor busy until it is released. */
typedef struct {
    fx_atomic has_started;
    fx_gate release;
} blocker;
#define BLOCKER_INIT {{0}, FX_GATE_INIT}
void blocker_body(void *state);
void occupy(realm_processor_t processor, blocker *state);

#pragma GCC visibility pop
#endif
