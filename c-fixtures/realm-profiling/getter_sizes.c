/* The getter at every small size and at some huge ones, and on responses that are nearly equal. Needs no runtime. */
#include <realm/realm_c.h>

#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#include "shared/builder.h"

static remark difference;

static bool reads(blueprint plan, readable kind)
{
    const response_bytes built = build_response(&plan);
    const bool agrees = getter_agrees(&built, kind, plan.entry, &difference);
    free((void *)built.data);
    return agrees;
}

static blueprint only(readable kind)
{
    blueprint plan = usual_blueprint();
    plan.present = presence_bit(descriptions[kind].parent);
    return plan;
}

/* Up to 34, then around each power of two, and at a hundred and a thousand. */
static bool is_likely_limit(size_t length)
{
    const size_t around[] = {length - 1, length, length + 1};
    for (size_t i = 0; i < COUNT_OF(around); i++) {
        if ((around[i] & (around[i] - 1)) == 0 || around[i] == 100 || around[i] == 1000) {
            return true;
        }
    }
    return length <= 34;
}

static bool every_list_length(void)
{
    for (readable kind = EVENT_WAITS; kind < READABLE_COUNT; kind++) {
        const size_t longest = kind == BACKTRACE_SYMBOLS ? 1025 : 4097;
        for (size_t length = 0; length <= longest; length++) {
            blueprint plan = only(kind);
            plan.lengths[kind] = length;
            if (is_likely_limit(length) && !reads(plan, kind)) {
                return false;
            }
        }
    }
    return true;
}

static bool every_symbol_length(void)
{
    blueprint plan = only(BACKTRACE_SYMBOLS);
    plan.lengths[BACKTRACE_SYMBOLS] = 3;
    plan.special_symbol = 1;
    for (plan.special_length = 0; plan.special_length <= LONGEST_SYMBOL; plan.special_length++) {
        if (!reads(plan, BACKTRACE_SYMBOLS)) {
            return false;
        }
    }
    return true;
}

/* More ids than 16 bits can count, or bodies that lie further away than 24 bits can say. */
static bool huge_response(size_t client_ids, size_t addresses)
{
    blueprint plan = usual_blueprint();
    plan.client_ids = client_ids;
    plan.lengths[BACKTRACE_PCS] = addresses;
    const response_bytes built = build_response(&plan);
    bool agrees = true;
    for (readable kind = 0; kind < READABLE_COUNT && agrees; kind++) {
        agrees = kind == BACKTRACE_PCS || getter_agrees(&built, kind, plan.entry, &difference);
    }
    free((void *)built.data);
    return agrees;
}

/* Each response differs from the last, at the same address, in one byte or by two words changing
 * places. A cache that is keyed by a part of the bytes, or by their sum, gives the old answer. */
static bool nearly_equal_responses(void)
{
    const readable plain_words[] = {TIMELINE, TIMELINE_GPU, PROC_USAGE, INST_TIMELINE, EVENT_WAITS, DST_INST};
    const blueprint plan = usual_blueprint();
    const response_bytes response = build_response(&plan);
    bool agrees = true;
    for (size_t i = 0; i < COUNT_OF(plain_words); i++) {
        const readable kind = plain_words[i];
        const sent_value sent = sent_in(&response, kind, plan.entry);
        unsigned char *bytes = (unsigned char *)sent.elements.next;
        for (size_t at = 0; at < sent.length * descriptions[kind].element_size && agrees; at++) {
            bytes[at] ^= 0x10;
            agrees = getter_agrees(&response, kind, plan.entry, &difference);
            if (agrees && at % 8 == 0 && at > 0) {
                const uint64_t word = load_number(bytes + at, 8);
                memcpy(bytes + at, bytes + at - 8, 8);
                store_number(bytes + at - 8, 8, word);
                agrees = getter_agrees(&response, kind, plan.entry, &difference);
            }
        }
    }
    free((void *)response.data);
    return agrees;
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    bool agrees = true;
    if (fx_param_is("scenario", "list_lengths")) {
        agrees = every_list_length();
    } else if (fx_param_is("scenario", "symbol_lengths")) {
        agrees = every_symbol_length();
    } else if (fx_param_is("scenario", "huge")) {
        agrees = huge_response((size_t)fx_param("client_ids"), (size_t)fx_param("addresses"));
    } else if (fx_param_is("scenario", "nearly_equal")) {
        agrees = nearly_equal_responses();
    } else {
        fx_broken("unknown scenario", fx_param_text("scenario"));
    }
    FX_STRING("difference", agrees ? NULL : difference.text);
    return fx_end();
}
