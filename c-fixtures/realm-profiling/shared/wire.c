#include "wire.h"

#include <string.h>

#include "fixture.h"

uint64_t load_number(const void *bytes, size_t width)
{
    union { uint8_t one; uint32_t four; uint64_t eight; } number = {0};
    memcpy(&number, bytes, width);
    return width == 1 ? number.one : width == 4 ? number.four : number.eight;
}

FX_HOT void store_number(void *bytes, size_t width, uint64_t value)
{
    const uint8_t one = (uint8_t)value;
    const uint32_t four = (uint32_t)value;
    memcpy(bytes, width == 1 ? (const void *)&one : width == 4 ? (const void *)&four : &value, width);
}

FX_HOT wire_cursor wire_take_bytes(wire_cursor *cursor, uint64_t size)
{
    cursor->failed |= size > cursor->left;
    if (cursor->failed) {
        return (wire_cursor){.failed = true};
    }
    const wire_cursor taken = {cursor->next, (size_t)size, false};
    cursor->next += size;
    cursor->left -= (size_t)size;
    return taken;
}

FX_HOT uint64_t wire_take(wire_cursor *cursor, size_t width)
{
    const wire_cursor number = wire_take_bytes(cursor, width);
    return number.failed ? 0 : load_number(number.next, width);
}

wire_cursor wire_take_list(wire_cursor *cursor, size_t element_size)
{
    const uint64_t count = wire_take(cursor, 8);
    return wire_take_bytes(cursor, count > cursor->left ? count : count * element_size);
}

wire_copy_entry wire_take_copy_entry(wire_cursor *cursor)
{
    wire_copy_entry entry;
    entry.parts[SOURCE_INSTANCES] = wire_take_list(cursor, 8);
    entry.parts[DESTINATION_INSTANCES] = wire_take_list(cursor, 8);
    entry.summary[0] = wire_take(cursor, 8);
    entry.summary[1] = wire_take(cursor, 8);
    entry.parts[SOURCE_FIELDS] = wire_take_list(cursor, 4);
    entry.parts[DESTINATION_FIELDS] = wire_take_list(cursor, 4);
    for (size_t i = 2; i < COUNT_OF(entry.summary); i++) {
        entry.summary[i] = wire_take(cursor, 4);
    }
    return entry;
}

FX_HOT static wire_cursor slice(const response_bytes *response, size_t start, size_t end)
{
    wire_cursor all = {response->data, response->data_size, response->data == NULL || end < start};
    wire_take_bytes(&all, start);
    return wire_take_bytes(&all, end - start);
}

FX_HOT static size_t table_word(const response_bytes *response, size_t index)
{
    uint32_t word = 0;
    if (response->data != NULL && index < response->data_size / sizeof word) {
        memcpy(&word, (const unsigned char *)response->data + index * sizeof word, sizeof word);
    }
    return word;
}

size_t wire_count(const response_bytes *response)
{
    const size_t count = table_word(response, 0);
    return count < response->data_size / 8 ? count : 0;
}

measurement_id wire_id(const response_bytes *response, size_t index)
{
    return (measurement_id)table_word(response, 1 + index);
}

static size_t offset_of(const response_bytes *response, size_t index)
{
    return table_word(response, 1 + wire_count(response) + index);
}

FX_HOT wire_cursor wire_body(const response_bytes *response, measurement_id id)
{
    for (size_t i = 0, count = wire_count(response); i < count; i++) {
        if (wire_id(response, i) == id) {
            return slice(response, offset_of(response, i), offset_of(response, i + 1));
        }
    }
    return (wire_cursor){.failed = true};
}

wire_cursor wire_payload(const response_bytes *response)
{
    return slice(response, offset_of(response, wire_count(response)), response->data_size);
}

bool wire_has(const response_bytes *response, measurement_id id)
{
    return !wire_body(response, id).failed;
}

uint64_t wire_word(const response_bytes *response, measurement_id id, size_t index)
{
    wire_cursor body = wire_body(response, id);
    wire_take_bytes(&body, 8 * index);
    return wire_take(&body, 8);
}

/* Whether the body holds what its id says, and then nothing but padding. */
static bool fills_its_extent(wire_cursor body, measurement_id id)
{
    switch ((int)id) {
    case PMID_OP_STATUS:
    case PMID_OP_STATUS_ABNORMAL:
    case PMID_INST_STATUS:
    case PMID_INST_STATUS_ABNORMAL:
        wire_take(&body, 8);
        wire_take_list(&body, 1);
        break;
    case PMID_OP_EVENT_WAITS:
        wire_take_list(&body, 32);
        break;
    case PMID_OP_COPY_INFO:
        for (uint64_t entries = wire_take(&body, 8); entries > 0 && !body.failed; entries--) {
            wire_take_copy_entry(&body);
        }
        break;
    case PMID_OP_TIMELINE:
        return body.left == 40;
    case PMID_INST_TIMELINE:
        return body.left == 32;
    case PMID_OP_MEM_USAGE:
    case PMID_INST_MEM_USAGE:
        return body.left == 24;
    case PMID_OP_TIMELINE_GPU:
        return body.left == 16;
    case PMID_OP_PROC_USAGE:
    case PMID_OP_FINISH_EVENT:
    case PMID_INST_ALLOCRESULT:
        return body.left == 8;
    default:
        return true;
    }
    return !body.failed && body.left < 8;
}

const char *wire_flaw(const response_bytes *response)
{
    const size_t count = wire_count(response);
    if (count != table_word(response, 0) || offset_of(response, 0) != 8 + 8 * count) {
        return "the first offset is not the end of the table";
    }
    for (size_t i = 0; i < count; i++) {
        const wire_cursor body = wire_body(response, wire_id(response, i));
        if (i > 0 && wire_id(response, i) <= wire_id(response, i - 1)) {
            return "the ids are not strictly ascending";
        }
        if (body.failed || body.left % 8 != 0) {
            return "a body is outside the response, or is not padded to eight bytes";
        }
        if (!fills_its_extent(body, wire_id(response, i))) {
            return "a body has the wrong size for its id";
        }
    }
    return wire_payload(response).failed ? "the payload offset is past the end" : NULL;
}
