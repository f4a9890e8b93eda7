/* Halts one read between its instructions, while another thread reads another response. Needs no runtime. */
#include <realm/realm_c.h>

#include <stdlib.h>

#include "shared/builder.h"
#include "stepping/interleave.h"

enum { ROOM = 4 };

typedef struct {
    response_bytes response;
    void *buffer;
    size_t count;
    realm_status_t status;
} reader;

static readable kind;
static measurement_id id;
static reader halted, rival;
static remark difference = {"the wrong status or count"};
static bool rival_agrees = true;

static void start(reader *self, uint64_t seed)
{
    blueprint plan = usual_blueprint();
    plan.seed = seed;
    /* The two tables of contents differ too. */
    plan.present = presence_bit(descriptions[kind].parent) | (seed == 1 ? 0 : presence_bit(PMID_OP_STATUS));
    plan.entry = 0;
    for (readable list = EVENT_WAITS; list < READABLE_COUNT; list++) {
        plan.lengths[list] = (size_t)seed;
    }
    plan.special_symbol = 0;
    plan.special_length = 9;
    self->response = build_response(&plan);
    self->buffer = fx_guarded(ROOM * descriptions[kind].element_size);
}

static void clear(reader *self)
{
    self->count = ROOM;
    fx_poison(self->buffer, ROOM * descriptions[kind].element_size);
}

static void read_into(reader *self)
{
    self->status = realm_profiling_response_get_measurement(&self->response, id, self->buffer, &self->count);
}

static bool agrees(const reader *self)
{
    const sent_value sent = sent_in(&self->response, kind, 0);
    return self->status == REALM_SUCCESS && (!IS_LIST(kind) || self->count == sent.length) &&
           matches_sent(sent, self->buffer, sent.length, &difference);
}

static void prepare(void)
{
    clear(&halted);
}

static void read_slowly(void)
{
    read_into(&halted);
}

static void read_meanwhile(void)
{
    clear(&rival);
    read_into(&rival);
    rival_agrees = rival_agrees && agrees(&rival);
}

static bool both_agree(void)
{
    return rival_agrees && agrees(&halted);
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    kind = readable_named(fx_param_text("measurement"));
    id = readable_id(kind, 0);
    start(&halted, 1);
    start(&rival, 2);
    const char *schedule = fx_interleave(&(fx_race){prepare, read_slowly, read_meanwhile, both_agree, SIZE_MAX});
    FX_STRING("goes_wrong_with", schedule);
    FX_STRING("difference", schedule == NULL ? NULL : difference.text);
    return fx_end();
}
