#include "routines.h"

#include <stdlib.h>
#include <string.h>

#include "../shared/builder.h"

static response_bytes response_for(const fx_life *life)
{
    blueprint plan = usual_blueprint();
    plan.seed += life->number;
    plan.lengths[EVENT_WAITS] += life->number % 3;
    plan.lengths[COPY_INFO] = plan.lengths[BACKTRACE_SYMBOLS] = 2;
    if (life->routine->is_error) {
        plan.present &= ~presence_bit(PMID_OP_TIMELINE);
        plan.special_symbol = 1;
        plan.special_length = LONGEST_SYMBOL + 2;
    }
    return build_response(&plan);
}

void build_own_response(fx_life *life)
{
    response_bytes *self = life->state;
    const response_bytes built = response_for(life);
    self->data = memcpy(fx_buffer(life, built.data_size, 1), built.data, built.data_size);
    self->data_size = built.data_size;
    free((void *)built.data);
}

/* Results go where their type allows, and no better. */
static void read_into_loose_buffer(const fx_life *life, readable kind)
{
    const sent_value sent = sent_in(life->state, kind, 0);
    size_t count = IS_LIST(kind) ? sent.length : 1;
    void *buffer = fx_buffer(life, count * descriptions[kind].element_size, _Alignof(long long));
    remark difference = {"the read was refused"};
    const realm_status_t status = realm_profiling_response_get_measurement(life->state, readable_id(kind, 0), buffer, &count);
    fx_demand(life, status == REALM_SUCCESS && matches_sent(sent, buffer, sent.length, &difference), "%s: %s",
              descriptions[kind].name, difference.text);
    fx_buffer_free(buffer);
}

bool read_own_response(fx_life *life)
{
    remark difference = {""};
    if (life->uses > 0) {
        fx_demand(life, getter_agrees_throughout(life->state, &difference), "%s", difference.text);
        return false;
    }
    for (readable kind = 0; kind < READABLE_COUNT; kind++) {
        read_into_loose_buffer(life, kind);
    }
    return true;
}

static void demand_refusal(const fx_life *life, const response_bytes *response, measurement_id id, size_t room)
{
    realm_profiling_operation_backtrace_symbol_t *buffer = fx_buffer(life, 2 * sizeof *buffer, _Alignof(long long));
    fx_demand(life, realm_profiling_response_get_measurement(response, id, buffer, &room) != REALM_SUCCESS,
              "a read of id %d was not refused", (int)id);
    fx_buffer_free(buffer);
}

bool be_refused_a_read(fx_life *life)
{
    demand_refusal(life, NULL, PMID_OP_TIMELINE, 1);
    demand_refusal(life, life->state, PMID_OP_TIMELINE, 1);
    demand_refusal(life, life->state, PMID_REALM_LAST, 1);
    demand_refusal(life, life->state, PMID_OP_EVENT_WAITS, 0);
    demand_refusal(life, life->state, PMID_OP_BACKTRACE_PCS, 0);
    demand_refusal(life, life->state, PMID_OP_COPY_INFO, 1);
    demand_refusal(life, life->state, PMID_OP_BACKTRACE_SYMBOLS, 2);
    demand_refusal(life, life->state, readable_id(SRC_INST, 2), 2);
    return false;
}

static response_bytes padded_to(size_t size, blueprint plan)
{
    const response_bytes unpadded = build_response(&plan);
    plan.payload_size += size - unpadded.data_size;
    free((void *)unpadded.data);
    const response_bytes padded = build_response(&plan);
    if (padded.data_size != size) {
        fx_broken("a response cannot be padded", "reused_storage");
    }
    return padded;
}

/* The same question twice running, about other bytes of the same size at the same address. */
bool read_in_reused_storage(fx_life *life)
{
    enum { SIZE = 16384, EMPTY = 0, RESPONSES = 3 };
    response_bytes responses[RESPONSES], *self = life->state;
    for (size_t i = 0; i < RESPONSES; i++) {
        blueprint plan = usual_blueprint();
        plan.seed += life->number * RESPONSES + i;
        plan.present = i == EMPTY ? 0 : plan.present;
        responses[i] = padded_to(SIZE, plan);
    }
    void *storage = fx_buffer(life, SIZE, 1);
    *self = (response_bytes){.data = storage, .data_size = SIZE};
    for (readable kind = 0; kind < READABLE_COUNT; kind++) {
        for (size_t turn = 0; turn <= RESPONSES; turn++) {
            memcpy(storage, responses[turn % RESPONSES].data, SIZE);
            if (turn % RESPONSES == EMPTY) {
                demand_refusal(life, self, readable_id(kind, 0), 1);
            } else {
                read_into_loose_buffer(life, kind);
            }
        }
    }
    fx_buffer_free(storage);
    for (size_t i = 0; i < RESPONSES; i++) {
        free((void *)responses[i].data);
    }
    return false;
}

void free_own_response(fx_life *life)
{
    const response_bytes *self = life->state;
    const response_bytes built = response_for(life);
    fx_demand(life, memcmp(self->data, built.data, built.data_size) == 0, "reading changed the response");
    free((void *)built.data);
    fx_buffer_free((void *)self->data);
}
