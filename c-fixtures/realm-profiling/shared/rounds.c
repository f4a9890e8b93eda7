#include "rounds.h"

enum { BYTES_PER_POINT = 17, COPIED_BYTES_PER_POINT = 4 };

operation round_prototype;
operation round_operations[MOST_ROUNDS];

static long long points_in(size_t round)
{
    return 1 + (long long)(round % 10);
}

void round_describe(size_t round)
{
    operation *self = &round_operations[round];
    *self = round_prototype;
    self->processor = session.cpus[round % 2];
    self->shape.extents[0] = points_in(round);
    if (self->kind == INSTANCE) {
        self->memories[0] = session.memories[round / 2 % 2];
    }
}

void round_submit(size_t round, bool is_profiled, realm_event_t wait_on)
{
    static measurement_id ids[] = {PMID_OP_PROC_USAGE, PMID_OP_MEM_USAGE, PMID_OP_FINISH_EVENT, PMID_INST_MEM_USAGE,
                                   PMID_INST_TIMELINE};
    realm_profiling_request_t request = request_for(ids, COUNT_OF(ids));
    request.response_proc = session.cpus[round / 3 % 2];
    request.payload = &round;
    request.payload_size = sizeof round;
    REQUIRE(operation_submit(&round_operations[round], &request, is_profiled, wait_on));
}

static bool describes(const response_bytes *response, size_t round)
{
    const operation *self = &round_operations[round];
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

void round_collect(round_answers *totals)
{
    bool is_answered[MOST_ROUNDS] = {false};
    const size_t arrived = response_count();
    for (size_t i = 0; i < arrived; i++) {
        const response_bytes *response = &delivery_at(i)->bytes;
        wire_cursor payload = wire_payload(response);
        const size_t round = (size_t)(wire_take(&payload, sizeof round) % MOST_ROUNDS);
        totals->wrong_responses += wire_flaw(response) != NULL || !describes(response, round);
        totals->answered += !is_answered[round];
        is_answered[round] = true;
    }
    totals->responses += arrived;
    forget_deliveries(arrived);
}

void round_observe(round_answers totals)
{
    FX_UINT("responses", totals.responses);
    FX_UINT("answered", totals.answered);
    FX_UINT("wrong_responses", totals.wrong_responses);
}
