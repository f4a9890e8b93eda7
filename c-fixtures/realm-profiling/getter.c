/* One call of the getter, on a built or a captured response. Needs no runtime. */
#include <realm/realm_c.h>

#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#include "guarded_heap.h"
#include "shared/builder.h"

enum { MOST_SHOWN = 4, INFLATED_COUNT = 10000 };

static bool is(const char *parameter, const char *value)
{
    return fx_has_param(parameter) && fx_param_is(parameter, value);
}

/* The input is little-endian. `widths`, such as "6x4,6x8", says where its numbers lie. */
static response_bytes captured(void)
{
    size_t size, at = 0;
    const unsigned char *input = fx_input(&size);
    unsigned char *bytes = memcpy(malloc(size), input, size);
    for (char *text = (char *)fx_param_text("widths"); *text != '\0'; text += *text == ',') {
        const size_t count = strtoul(text, &text, 10), width = strtoul(text + 1, &text, 10);
        for (size_t i = 0; i < count && at + width <= size; i++, at += width) {
            uint64_t value = 0;
            for (size_t byte = width; byte-- > 0;) {
                value = value << 8 | input[at + byte];
            }
            store_number(bytes + at, width, value);
        }
    }
    if (at != size) {
        fx_broken("the widths do not add up to the input", fx_param_text("widths"));
    }
    return (response_bytes){.data = bytes, .data_size = size};
}

static blueprint blueprint_for(readable kind)
{
    blueprint plan = usual_blueprint();
    const uint32_t own = presence_bit(descriptions[kind].parent);
    plan.present = is("holds", "only_it") ? own : is("holds", "all_but_it") ? plan.present & ~own : plan.present;
    if (fx_has_param("entries")) {
        const size_t wanted = (size_t)fx_param("entries"), most = addressable_entries();
        plan.lengths[COPY_INFO] = wanted < most ? wanted : most;
    }
    /* A negative entry counts from the end. */
    const int64_t entry = fx_param_or("entry", (int64_t)plan.entry);
    plan.entry = (size_t)entry + (entry < 0 ? plan.lengths[COPY_INFO] : 0);
    plan.entry = plan.entry < addressable_entries() ? plan.entry : addressable_entries() - 1;
    plan.lengths[kind] = (size_t)fx_param_or("length", (int64_t)plan.lengths[kind]);
    if (fx_has_param("symbol")) {
        plan.special_symbol = (size_t)fx_param("symbol");
        plan.special_length = (size_t)fx_param_or("symbol_length", (int64_t)LONGEST_SYMBOL + fx_param_or("excess", 0));
    }
    return plan;
}

/* For a response that holds one measurement. */
static void damage(unsigned char *bytes, size_t size)
{
    enum { COUNT = 0, OFFSET = 8, END = 12, BODY = 16 };
    if (is("damage", "inflated_length")) {
        store_number(bytes + BODY, 8, INFLATED_COUNT);
    } else if (is("damage", "overflowing_length")) {
        store_number(bytes + BODY, 8, (1ULL << 61) + 1);
    } else if (is("damage", "offset_past_the_end")) {
        store_number(bytes + OFFSET, 4, size);
        store_number(bytes + END, 4, 2 * size);
    } else if (is("damage", "offset_inside_the_table")) {
        store_number(bytes + OFFSET, 4, END);
    } else if (is("damage", "inflated_count")) {
        store_number(bytes + COUNT, 4, 256);
    }
}

static const response_bytes *present(const response_bytes *sealed)
{
    static response_bytes spoilt;
    spoilt = *sealed;
    spoilt.data = is("response", "null_data") || is("response", "null_and_empty") ? NULL : spoilt.data;
    spoilt.data_size = is("response", "empty") || is("response", "null_and_empty") ? 0 : spoilt.data_size;
    return is("response", "null") ? NULL : fx_has_param("response") ? &spoilt : sealed;
}

static void observe_values(sent_value sent, const unsigned char *elements, size_t length)
{
    const description *type = &descriptions[sent.kind];
    remark difference;
    FX_STRING("difference", matches_sent(sent, elements, length, &difference) ? NULL : difference.text);
    FX_LIST("values");
    for (size_t i = 0; i < length && i < MOST_SHOWN; i++) {
        for (const field *which = type->fields; which->name != NULL; which++) {
            FX_STRING("values", describe_field(which, elements + i * type->element_size).text);
        }
    }
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    const readable kind = readable_named(fx_param_text("measurement"));
    const blueprint plan = blueprint_for(kind);
    const response_bytes source = fx_has_param("widths") ? captured() : build_response(&plan);
    const sent_value sent = sent_in(&source, kind, plan.entry);
    damage((unsigned char *)source.data, source.data_size);
    const size_t size = (size_t)fx_param_or("cut_to", (int64_t)source.data_size);
    const size_t skew = (size_t)fx_param_or("skew", size < 8 ? 8 - (int64_t)size : 0);
    const response_bytes *response = present(sealed_copy(source.data, size, skew));
    measurement_id id = readable_id(kind, plan.entry);
    if (fx_has_param("id")) {
        parse_ids(fx_param_text("id"), &id, 1);
    }

    const size_t element_size = descriptions[kind].element_size;
    const size_t room = (size_t)fx_param_or("room", (int64_t)sent.length + fx_param_or("spare", 0));
    unsigned char *buffer = fx_guarded(room * element_size);
    size_t *count = fx_guarded(sizeof *count);
    if (is("count_in", "huge")) {
        *count = (size_t)1 << (4 * sizeof *count);
    } else if (!is("count_in", "poison")) {
        *count = is("count_in", "zero") ? 0 : room;
    }
    const size_t count_before = *count;
    if (fx_param_or("guard_heap", 0)) {
        fx_guard_heap();
    }

    const realm_status_t status = realm_profiling_response_get_measurement(
        response, id, is("buffer", "null") ? NULL : buffer, is("count_in", "null") ? NULL : count);

    const size_t filled = sent.length < room ? sent.length : room;
    FX_STRING("status", status_name(status));
    FX_UINT("count", *count);
    FX_UINT("sent_length", sent.length);
    FX_BOOL("count_untouched", *count == count_before);
    FX_BOOL("buffer_untouched", fx_is_poison(buffer, room * element_size));
    FX_BOOL("spare_untouched", fx_is_poison(buffer + filled * element_size, (room - filled) * element_size));
    FX_BOOL("guards_intact", fx_guard_intact(buffer, room * element_size) && fx_guard_intact(count, sizeof *count));
    const bool stops_at_symbol = kind == BACKTRACE_SYMBOLS && plan.special_length > LONGEST_SYMBOL;
    observe_values(sent, buffer, stops_at_symbol && plan.special_symbol < filled ? plan.special_symbol : filled);
    free((void *)source.data);
    return fx_end();
}
