#include "builder.h"

#include <stdlib.h>
#include <string.h>

#include "fixture.h"

enum { CLIENT_INDEX = WIRE_ID_COUNT, JUNK = 0xEE, USUAL_SYMBOL_LIMIT = 300 };

typedef struct {
    const blueprint *plan;
    uint64_t random;
    unsigned char *bytes;
    size_t size, room;
} builder;

blueprint usual_blueprint(void)
{
    return (blueprint){
        .seed = 1,
        .present = (2u << CLIENT_INDEX) - 1,
        .client_ids = 1,
        .lengths = {[EVENT_WAITS] = 8, [BACKTRACE_PCS] = 7, [BACKTRACE_SYMBOLS] = 6, [COPY_INFO] = 4,
                    [SRC_INST] = 2, [DST_INST] = 9, [SRC_FIELD] = 3, [DST_FIELD] = 5},
        .entry = 1,
        .special_symbol = SIZE_MAX,
    };
}

uint32_t presence_bit(measurement_id id)
{
    for (size_t i = 0; i < WIRE_ID_COUNT; i++) {
        if (wire_id_at(i) == id) {
            return 1u << i;
        }
    }
    return 0;
}

FX_HOT static unsigned char *extend(builder *out, size_t size)
{
    if (out->size + size > out->room) {
        out->room = 2 * (out->room + size) + 4096;
        out->bytes = realloc(out->bytes, out->room);
        if (out->bytes == NULL) {
            fx_inconclusive("there is no memory for the response");
        }
    }
    out->size += size;
    return out->bytes + out->size - size;
}

FX_HOT static void put(builder *out, size_t width, uint64_t value)
{
    store_number(extend(out, width), width, value);
}

/* Any bytes but NUL. */
FX_HOT static void put_letters(builder *out, size_t count)
{
    unsigned char *letters = extend(out, count);
    uint64_t draw = 0;
    for (size_t i = 0; i < count; i++, draw >>= 8) {
        draw = i % 8 == 0 ? fx_random(&out->random) : draw;
        letters[i] = (unsigned char)(1 + (draw & 0xFF) % 255);
    }
}

/* Puts values that fit `significant` bytes, in `width` bytes each. */
FX_HOT static void put_values(builder *out, size_t count, size_t width, size_t significant)
{
    const uint64_t all = UINT64_MAX >> (64 - 8 * significant);
    const uint64_t extremes[] = {0, 1, all, all / 2, all / 2 + 1};
    for (size_t i = 0; i < count; i++) {
        const uint64_t draw = fx_random(&out->random);
        put(out, width, out->plan->uses_extremes ? extremes[draw % COUNT_OF(extremes)] : fx_awkward(draw & all));
    }
}

static void put_list(builder *out, size_t length, size_t width, size_t significant)
{
    put(out, 8, length);
    put_values(out, length, width, significant);
}

static void put_backtrace(builder *out)
{
    const blueprint *plan = out->plan;
    const size_t limit = LONGEST_SYMBOL < USUAL_SYMBOL_LIMIT ? LONGEST_SYMBOL : USUAL_SYMBOL_LIMIT;
    put_list(out, plan->lengths[BACKTRACE_PCS], 8, sizeof(uintptr_t));
    put(out, 8, plan->lengths[BACKTRACE_SYMBOLS]);
    for (size_t i = 0; i < plan->lengths[BACKTRACE_SYMBOLS]; i++) {
        const size_t length = i == plan->special_symbol ? plan->special_length : fx_random(&out->random) % limit;
        put(out, 4, length);
        put_letters(out, length);
    }
}

static void put_copy_info(builder *out)
{
    const blueprint *plan = out->plan;
    put(out, 8, plan->lengths[COPY_INFO]);
    for (size_t entry = 0; entry < plan->lengths[COPY_INFO]; entry++) {
        for (readable part = SRC_INST; part < READABLE_COUNT; part++) {
            const size_t width = descriptions[part].fields[0].wire_size;
            put_list(out, entry == plan->entry ? plan->lengths[part] : (entry + part) % 4, width, width);
            if (part == DST_INST || part == DST_FIELD) {
                put_values(out, 2, width, width);
            }
        }
        put(out, 4, (entry + plan->seed) % 3); /* The request type. */
        put_values(out, 1, 4, 4);
    }
}

static void put_body(builder *out, measurement_id id)
{
    switch ((int)id) {
    case PMID_OP_STATUS:
    case PMID_OP_STATUS_ABNORMAL:
    case PMID_INST_STATUS:
    case PMID_INST_STATUS_ABNORMAL:
        put(out, 4, 1);
        put_values(out, 1, 4, 4);
        put_list(out, 3, 1, 1);
        break;
    case PMID_OP_BACKTRACE:
        put_backtrace(out);
        break;
    case PMID_OP_EVENT_WAITS:
        put(out, 8, out->plan->lengths[EVENT_WAITS]);
        put_values(out, 4 * out->plan->lengths[EVENT_WAITS], 8, 8);
        break;
    case PMID_OP_COPY_INFO:
        put_copy_info(out);
        break;
    case PMID_OP_MEM_USAGE:
    case PMID_INST_MEM_USAGE:
        put_values(out, 2, 8, 8);
        put_values(out, 1, 8, sizeof(size_t));
        break;
    case PMID_INST_ALLOCRESULT:
        put(out, 1, 1);
        break;
    case PMID_OP_SUBGRAPH_INFO:
        put_list(out, 1, 8, 8);
        break;
    case PMID_OP_PROC_USAGE:
    case PMID_OP_FINISH_EVENT:
        put_values(out, 1, 8, 8);
        break;
    case PMID_PCTRS_BP:
        put_values(out, 3, 8, 8);
        break;
    case PMID_INST_TIMELINE:
        put_values(out, 4, 8, 8);
        break;
    case PMID_OP_TIMELINE:
        put_values(out, 5, 8, 8);
        break;
    case PMID_PCTRS_IPC:
        put_values(out, 6, 8, 8);
        break;
    default:
        put_values(out, 2, 8, 8);
    }
}

response_bytes build_response(const blueprint *plan)
{
    builder out = {.plan = plan, .random = plan->seed};
    measurement_id *ids = malloc((CLIENT_INDEX + plan->client_ids) * sizeof *ids);
    size_t count = 0;
    for (size_t i = 0; i < CLIENT_INDEX + plan->client_ids; i++) {
        if (plan->present >> (i < CLIENT_INDEX ? i : CLIENT_INDEX) & 1) {
            ids[count++] = i < CLIENT_INDEX ? wire_id_at(i) : (measurement_id)(PMID_REALM_LAST + 100000 + i);
        }
    }
    put(&out, 4, count);
    for (size_t i = 0; i <= 2 * count; i++) {
        put(&out, 4, i < count ? ids[i] : 0);
    }
    for (size_t i = 0; i <= count; i++) {
        store_number(out.bytes + 4 * (1 + count + i), 4, out.size);
        if (i < count) {
            put_body(&out, ids[i]);
        }
        while (out.size % 8 != 0) {
            put(&out, 1, JUNK);
        }
    }
    free(ids);
    put_values(&out, plan->payload_size, 1, 1);
    return (response_bytes){.data = out.bytes, .data_size = out.size};
}

const response_bytes *sealed_copy(const void *data, size_t size, size_t skew)
{
    const size_t span = (skew + size + 7) / 8 * 8;
    unsigned char *bytes = fx_guarded(span);
    response_bytes *response = fx_guarded(sizeof *response);
    memcpy(bytes + skew, data, size);
    *response = (response_bytes){.data = bytes + skew, .data_size = size};
    fx_guarded_freeze(bytes, span);
    fx_guarded_freeze(response, sizeof *response);
    return response;
}
