/* The runtime measures one thing wrongly. */
#include "relay.h"

static uint64_t spoil_time(uint64_t time)
{
    return spoil(time, 8);
}

/* `field` is spoilt, or takes the value of the field `neighbour` places on. */
static void spoil_fields(const response_bytes *response)
{
    for (readable kind = 0; kind <= EVENT_WAITS; kind++) {
        const field *which = field_named(kind, FAULT_TEXT("field"));
        unsigned char *place;
        for (size_t i = 0; which != NULL && (place = place_of(response, kind, i, which)) != NULL; i++) {
            const uint64_t value = load_number(place + 8 * FAULT_NUMBER("neighbour"), 8);
            store_number(place, 8, FAULT_IS("in_16_bits") ? (uint16_t)value : spoil(value, 8));
        }
    }
}

/* Changes the four bytes at `offset` in the body of `id`, if they hold `was`. */
static void replace_number(const response_bytes *response)
{
    measurement_id id;
    parse_ids(FAULT_TEXT("id"), &id, 1);
    const wire_cursor body = wire_body(response, id);
    const size_t offset = (size_t)FAULT_NUMBER("offset");
    if (body.left >= offset + 4) {
        unsigned char *place = body_of(response, id) + offset;
        const uint64_t value = load_number(place, 4);
        if (FAULT_HAS("was", "")) {
            store_number(place, 4, value + 1);
        } else if ((int32_t)value == FAULT_NUMBER("was")) {
            store_number(place, 4, (uint64_t)FAULT_NUMBER("becomes"));
        }
    }
}

static void spoil_lists(const response_bytes *response)
{
    const size_t waits = sent_in(response, EVENT_WAITS, 0).length;
    unsigned char *intervals = waits == 0 ? NULL : body_of(response, PMID_OP_EVENT_WAITS) + 8;
    if (FAULT_IS("waits_share_one_slot") && waits > 1) {
        memcpy(intervals, intervals + 32 * (waits - 1), 32);
    } else if (FAULT_IS("waits_need_the_timeline") && waits > 0 && !wire_has(response, PMID_OP_TIMELINE)) {
        store_number(intervals, 8, (uint64_t)LLONG_MIN);
    } else if (FAULT_IS("waits_counted_in_8_bits") && waits > 0) {
        store_number(intervals - 8, 8, (uint8_t)waits);
    } else if (FAULT_IS("blocked_time_is_not_counted") && waits > 0 && wire_has(response, PMID_OP_TIMELINE)) {
        unsigned char *end = body_of(response, PMID_OP_TIMELINE) + 24;
        store_number(end, 8, load_number(end, 8) - (load_number(intervals + 16, 8) - load_number(intervals, 8)));
    }
}

static int relay(response_bytes *response)
{
    if (FAULT_IS("replaced")) {
        replace_number(response);
    } else if (FAULT_HAS("field", "every_time")) {
        change_times(response, spoil_time);
    } else {
        spoil_fields(response);
        spoil_lists(response);
    }
    return 1;
}
