/* Many operations: each request is answered once, about its own operation, and leaves nothing behind. */
#include <realm/realm_c.h>

#include <stdlib.h>

#include "shared/operation.h"

enum { MOST_THREADS = 4, MOST_ROUNDS = 6000, BYTES_PER_POINT = 17, COPIED_BYTES_PER_POINT = 4 };
enum { REQUESTS_PER_ROUND = 100, BULKY_PAYLOAD = 4096 };

static operation prototype;
static operation operations[MOST_ROUNDS];
static size_t rounds, threads;

static long long points_in(size_t round)
{
    return 1 + (long long)(round % 10);
}

static void submit_round(size_t round, bool is_profiled)
{
    static measurement_id ids[] = {PMID_OP_PROC_USAGE, PMID_OP_MEM_USAGE, PMID_OP_FINISH_EVENT, PMID_INST_MEM_USAGE,
                                   PMID_INST_TIMELINE};
    operation *self = &operations[round];
    *self = prototype;
    self->processor = session.cpus[round % 2];
    self->shape.extents[0] = points_in(round);
    if (self->kind == INSTANCE) {
        self->memories[0] = session.memories[round / 2 % 2];
    }
    realm_profiling_request_t request = request_for(ids, COUNT_OF(ids));
    request.response_proc = session.cpus[round / 3 % 2];
    request.payload = &round;
    request.payload_size = sizeof round;
    REQUIRE(operation_submit(self, &request, is_profiled, REALM_NO_EVENT));
}

static void submit_share(void *first)
{
    for (size_t round = *(size_t *)first; round < rounds; round += threads) {
        submit_round(round, true);
        if (prototype.kind == INSTANCE) {
            operation_finish(&operations[round]);
        }
    }
}

static bool describes(const response_bytes *response, size_t round)
{
    const operation *self = &operations[round];
    const uint64_t points = (uint64_t)points_in(round);
    switch (self->kind) {
    case INSTANCE:
        return wire_word(response, PMID_INST_TIMELINE, 0) == self->instances[0] &&
               wire_word(response, PMID_INST_MEM_USAGE, 0) == self->instances[0] &&
               wire_word(response, PMID_INST_MEM_USAGE, 1) == self->memories[0] &&
               wire_word(response, PMID_INST_MEM_USAGE, 2) >= points * BYTES_PER_POINT;
    case COPY:
        return wire_word(response, PMID_OP_FINISH_EVENT, 0) == self->event &&
               wire_word(response, PMID_OP_MEM_USAGE, 2) == points * COPIED_BYTES_PER_POINT;
    default:
        return wire_word(response, PMID_OP_FINISH_EVENT, 0) == self->event &&
               wire_word(response, PMID_OP_PROC_USAGE, 0) == self->processor;
    }
}

static void observe_answers(void)
{
    static bool is_answered[MOST_ROUNDS];
    size_t answered = 0, wrong = 0;
    for (size_t i = 0; i < response_count(); i++) {
        const response_bytes *response = &delivery_at(i)->bytes;
        wire_cursor payload = wire_payload(response);
        const size_t round = (size_t)(wire_take(&payload, sizeof round) % MOST_ROUNDS);
        wrong += wire_flaw(response) != NULL || !describes(response, round);
        answered += !is_answered[round];
        is_answered[round] = true;
    }
    FX_UINT("responses", response_count());
    FX_UINT("answered", answered);
    FX_UINT("wrong_responses", wrong);
}

static void flood(void)
{
    fx_thread submitters[MOST_THREADS];
    size_t firsts[MOST_THREADS];
    for (size_t i = 0; i < threads; i++) {
        firsts[i] = i;
        fx_thread_start(&submitters[i], submit_share, &firsts[i]);
    }
    for (size_t i = 0; i < threads; i++) {
        fx_thread_join(&submitters[i]);
    }
    await_count(&session.responses, rounds);
    for (size_t round = 0; round < rounds; round++) {
        await_event(operations[round].event);
    }
}

/* One instance after another, every third unprofiled, so that a handle is free to be used again. */
static void reuse(void)
{
    size_t due = 0, stale_times = 0;
    uint64_t deleted = 0;
    for (size_t round = 0; round < rounds; round++) {
        const bool is_profiled = round % 3 != 2;
        submit_round(round, is_profiled);
        operation_finish(&operations[round]);
        if (is_profiled) {
            await_count(&session.responses, ++due);
            const response_bytes *response = &delivery_at(due - 1)->bytes;
            stale_times += wire_word(response, PMID_INST_TIMELINE, 1) < deleted;
            stale_times += wire_word(response, PMID_INST_TIMELINE, 2) < deleted;
            deleted = wire_word(response, PMID_INST_TIMELINE, 3);
        }
    }
    FX_UINT("stale_times", stale_times);
}

/* One request has a bulky payload and is answered, and many are not. Either dwarfs what a runtime
 * may keep for an event. */
static void run_bulky_rounds(void)
{
    static char payload[BULKY_PAYLOAD];
    measurement_id answered[] = {PMID_OP_TIMELINE, PMID_INST_TIMELINE}, unanswered = PMID_OP_SUBGRAPH_INFO;
    realm_profiling_request_t requests[REQUESTS_PER_ROUND];
    for (size_t i = 0; i < REQUESTS_PER_ROUND; i++) {
        requests[i] = i == 0 ? request_for(answered, COUNT_OF(answered)) : request_for(&unanswered, 1);
        requests[i].payload = payload;
        requests[i].payload_size = i == 0 ? sizeof payload : 1;
    }
    const size_t due = response_count() + rounds;
    for (size_t round = 0; round < rounds; round++) {
        REQUIRE(operation_submit(&prototype, requests, COUNT_OF(requests), REALM_NO_EVENT));
        operation_finish(&prototype);
    }
    await_count(&session.responses, due);
    drain_cpus();
}

static void measure_heap(void)
{
    session.forgets_responses = true;
    run_bulky_rounds();
    const int64_t before = fx_heap_bytes();
    run_bulky_rounds();
    FX_INT("growth_bytes", fx_heap_bytes() - before);
    FX_INT("requests_made", rounds * REQUESTS_PER_ROUND);
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    rounds = (size_t)fx_param("rounds");
    threads = (size_t)fx_param_or("threads", 1);
    if (rounds > MOST_ROUNDS || threads > MOST_THREADS) {
        fx_broken("too many rounds or threads", fx_param_text("rounds"));
    }
    session_start();
    operation_prepare(&prototype, fx_param_text("operation"));
    if (fx_param_is("scenario", "flood")) {
        flood();
    } else if (fx_param_is("scenario", "reuse")) {
        reuse();
    } else if (fx_param_is("scenario", "heap")) {
        measure_heap();
    } else {
        fx_broken("unknown scenario", fx_param_text("scenario"));
    }
    session_stop();
    if (!session.forgets_responses) {
        observe_answers();
    }
    return fx_end();
}
