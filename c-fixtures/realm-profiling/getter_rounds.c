/* Many calls of the getter: random responses, threads, leaks and truncation. Needs no runtime. */
#define _GNU_SOURCE
#include <realm/realm_c.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#include "ledger/leaks.h"
#include "overlap.h"
#include "shared/builder.h"

enum { THREADS = 4, ENOUGH_HANDOVERS = 1000, AMPLE_ROOM = 16 };

/* Every response lies at the same address, so that a cached answer shows. */
static bool random_responses(int64_t rounds, remark *difference)
{
    static uint64_t place[4096];
    uint64_t random = 7;
    blueprint plan = usual_blueprint();
    for (int64_t round = 0; round < rounds; round++) {
        plan.seed = fx_random(&random);
        /* Every other response keeps the outline of the one before. */
        if (round % 2 == 0) {
            plan.present = (uint32_t)fx_random(&random);
            plan.present &= round % 3 == 0 ? (uint32_t)fx_random(&random) : UINT32_MAX;
            plan.payload_size = fx_random(&random) % 3 * 13;
            for (readable kind = EVENT_WAITS; kind < READABLE_COUNT; kind++) {
                plan.lengths[kind] = fx_random(&random) % 6;
            }
        }
        plan.uses_extremes = fx_param_or("extremes", 0);
        const response_bytes built = build_response(&plan);
        const response_bytes response = {.data = place, .data_size = built.data_size};
        memcpy(place, built.data, built.data_size);
        free((void *)built.data);
        if (!getter_agrees_throughout(&response, difference)) {
            return false;
        }
    }
    return true;
}

/* The table has 257 ids. The bodies after the backtrace lie more than 16 bits away. */
static bool large_response(remark *difference)
{
    blueprint plan = usual_blueprint();
    plan.client_ids = 234;
    plan.lengths[BACKTRACE_PCS] = 8192;
    plan.payload_size = 70000;
    const response_bytes built = build_response(&plan);
    const bool agrees = getter_agrees_throughout(sealed_copy(built.data, built.data_size, 0), difference);
    free((void *)built.data);
    return agrees;
}

typedef struct {
    response_bytes response;
    int number;
    fx_gate *start;
    bool agrees;
    remark difference;
} reader;

/* Stops early once the threads have run side by side for long enough. */
static void read_repeatedly(void *argument)
{
    reader *self = argument;
    take_core(self->number);
    fx_gate_wait(self->start);
    self->agrees = true;
    for (int64_t round = fx_param("rounds"); round > 0 && self->agrees && handovers < ENOUGH_HANDOVERS; round--) {
        self->agrees = getter_agrees_throughout(&self->response, &self->difference);
        sign_for(self->number);
    }
}

static bool concurrent_readers(remark *difference)
{
    static fx_gate start = FX_GATE_INIT;
    reader readers[THREADS];
    fx_thread threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        blueprint plan = usual_blueprint();
        plan.seed += i;
        plan.lengths[COPY_INFO] = 2;
        plan.lengths[EVENT_WAITS] += i;
        readers[i] = (reader){.response = build_response(&plan), .number = (int)i, .start = &start};
        fx_thread_start(&threads[i], read_repeatedly, &readers[i]);
    }
    fx_gate_open(&start);
    bool agrees = true;
    for (size_t i = 0; i < THREADS; i++) {
        fx_thread_join(&threads[i]);
        free((void *)readers[i].response.data);
        if (!readers[i].agrees) {
            agrees = false;
            *difference = readers[i].difference;
        }
    }
    return agrees;
}

static void *ample_buffer(void)
{
    return fx_guarded(AMPLE_ROOM * descriptions[BACKTRACE_SYMBOLS].element_size);
}

typedef struct {
    response_bytes responses[2];
    void *buffer;
} paths;

/* Takes every way out of the getter: probe, size, short buffer, success, no entry, a long symbol, no response. */
static void take_every_path(void *argument)
{
    const response_bytes *responses = ((paths *)argument)->responses;
    void *buffer = ((paths *)argument)->buffer;
    for (readable kind = 0; kind < READABLE_COUNT; kind++) {
        const measurement_id id = readable_id(kind, 1);
        size_t count = 0, short_count = 1, ample = AMPLE_ROOM;
        realm_profiling_response_get_measurement(&responses[0], id, NULL, NULL);
        realm_profiling_response_get_measurement(&responses[0], id, IS_LIST(kind) ? NULL : buffer, &count);
        realm_profiling_response_get_measurement(&responses[0], id, buffer, &short_count);
        realm_profiling_response_get_measurement(&responses[0], id, buffer, &count);
        realm_profiling_response_get_measurement(&responses[1], id, buffer, &ample);
        realm_profiling_response_get_measurement(NULL, id, buffer, &ample);
    }
}

static bool keeps_nothing(int64_t rounds, remark *difference)
{
    const blueprint usual = usual_blueprint();
    blueprint awkward = usual;
    awkward.present &= ~presence_bit(PMID_OP_TIMELINE);
    awkward.lengths[COPY_INFO] = 1;
    awkward.special_symbol = 1;
    awkward.special_length = LONGEST_SYMBOL + 2;
    paths all = {{build_response(&usual), build_response(&awkward)}, ample_buffer()};
    FX_INT("growth_bytes", fx_observe_leaks(take_every_path, &all, rounds, 0).heap_bytes);
    const bool agrees = getter_agrees_throughout(&all.responses[0], difference);
    free((void *)all.responses[0].data);
    free((void *)all.responses[1].data);
    return agrees;
}

/* Cuts a response at every fourth byte. A read may then fail, but must not make anything up. */
static bool truncated_responses(readable kind, remark *difference)
{
    blueprint plan = usual_blueprint();
    plan.present = presence_bit(descriptions[kind].parent);
    plan.lengths[COPY_INFO] = plan.lengths[BACKTRACE_SYMBOLS] = 2;
    const response_bytes whole = build_response(&plan);
    const sent_value sent = sent_in(&whole, kind, plan.entry);
    unsigned char *end = (unsigned char *)fx_guarded(whole.data_size) + whole.data_size;
    void *buffer = ample_buffer();
    bool agrees = true;
    for (size_t size = whole.data_size; size > 0 && agrees; size -= 4) {
        fx_poison(end - whole.data_size, whole.data_size);
        fx_poison(buffer, sent.length * descriptions[kind].element_size);
        const response_bytes cut = {.data = memcpy(end - (size + 7) / 8 * 8, whole.data, size), .data_size = size};
        size_t count = AMPLE_ROOM;
        snprintf(difference->text, sizeof difference->text, "the wrong status or count with %lu of %lu bytes",
                 (unsigned long)size, (unsigned long)whole.data_size);
        const measurement_id id = readable_id(kind, plan.entry);
        if (realm_profiling_response_get_measurement(&cut, id, buffer, &count) == REALM_SUCCESS) {
            agrees = (!IS_LIST(kind) || count == sent.length) && matches_sent(sent, buffer, sent.length, difference);
        } else {
            agrees = size < whole.data_size;
        }
    }
    free((void *)whole.data);
    return agrees;
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    remark difference;
    bool agrees = true;
    if (fx_param_is("scenario", "random")) {
        agrees = random_responses(fx_param("rounds"), &difference);
    } else if (fx_param_is("scenario", "large")) {
        agrees = large_response(&difference);
    } else if (fx_param_is("scenario", "threads")) {
        agrees = concurrent_readers(&difference);
    } else if (fx_param_is("scenario", "heap")) {
        agrees = keeps_nothing(fx_param("rounds"), &difference);
    } else if (fx_param_is("scenario", "truncated")) {
        for (readable kind = 0; kind < READABLE_COUNT && agrees; kind++) {
            agrees = truncated_responses(kind, &difference);
        }
    } else {
        fx_broken("unknown scenario", fx_param_text("scenario"));
    }
    FX_STRING("difference", agrees ? NULL : difference.text);
    return fx_end();
}
