/* For a reproducer of getter.c: the arguments of its one call, and the values that the response holds. */
#include <realm/realm_c.h>

static realm_status_t describe_call(const realm_profiling_response_t *response, realm_profiling_measurement_id_t id,
                                    void *buffer, size_t *count);

#undef realm_profiling_response_get_measurement
#define realm_profiling_response_get_measurement describe_call
#include "../getter.c"

enum { MOST_ELEMENTS = 40 };

static void observe_element(sent_value *sent)
{
    const description *type = &descriptions[sent->kind];
    if (sent->kind == BACKTRACE_SYMBOLS) {
        const wire_cursor text = wire_take_bytes(&sent->elements, wire_take(&sent->elements, 4));
        FX_TEXT("symbol", text.next, text.left);
    }
    const wire_copy_entry entry = sent->kind == COPY_INFO ? wire_take_copy_entry(&sent->elements) : (wire_copy_entry){0};
    for (const field *which = type->fields; which->name != NULL; which++) {
        const uint64_t value =
            sent->kind == COPY_INFO ? entry.summary[which - type->fields] : wire_take(&sent->elements, which->wire_size);
        const char *name = sent->kind == BACKTRACE_PCS || IS_COPY_PART(sent->kind) ? "value" : which->name;
        if (which->style == SIGNED_NUMBER) {
            FX_INT(name, which->wire_size == 4 ? (int32_t)value : (int64_t)value);
        } else {
            FX_UINT(name, value);
        }
    }
}

static realm_status_t describe_call(const realm_profiling_response_t *response, realm_profiling_measurement_id_t id,
                                    void *buffer, size_t *count)
{
    const readable kind = readable_named(fx_param_text("measurement"));
    const blueprint plan = blueprint_for(kind);
    const response_bytes whole = fx_has_param("widths") ? captured() : build_response(&plan);
    sent_value sent = sent_in(&whole, kind, plan.entry);
    const size_t room = (size_t)fx_param_or("room", (int64_t)sent.length + fx_param_or("spare", 0));
    const size_t filled = sent.length < room ? sent.length : room;
    const bool stops_at_symbol = kind == BACKTRACE_SYMBOLS && plan.special_length > LONGEST_SYMBOL;
    const size_t known = stops_at_symbol && plan.special_symbol < filled ? plan.special_symbol : filled;
    const size_t shown = known < MOST_ELEMENTS ? known : MOST_ELEMENTS;

    FX_BOOL("has_response", response != NULL);
    FX_UINT("size", response != NULL ? response->data_size : 0);
    if (response != NULL && response->data != NULL) {
        FX_HEX("bytes", response->data, response->data_size);
        FX_UINT("skew", (uintptr_t)response->data % 8);
    }
    FX_UINT("id", id);
    FX_UINT("entry", plan.entry);
    FX_BOOL("has_buffer", buffer != NULL);
    FX_BOOL("has_count", count != NULL);
    FX_UINT("count", count != NULL ? *count : room);
    FX_UINT("room", room);
    FX_UINT("filled", filled);
    FX_UINT("shown", shown);
    if (shown < known) {
        FX_STRING("left_out", "the later elements");
    }
    FX_RECORD("expect");
    FX_LIST("result");
    for (size_t index = 0; index < shown; index++) {
        FX_RECORD("result");
        observe_element(&sent);
        fx_close_record();
    }
    fx_close_record();
    _Exit(fx_end());
}
