#include "readable.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"

#define TYPE(name) realm_profiling_##name##_t
#define FIELD(type, name, wire_size, style) \
    {#name, offsetof(TYPE(type), name), sizeof(((TYPE(type) *)0)->name), wire_size, style}
#define TIME(type, name) FIELD(type, name, 8, SIGNED_NUMBER)
#define AMOUNT(type, name) FIELD(type, name, 8, UNSIGNED_NUMBER)
#define ID(type, name) FIELD(type, name, 8, HANDLE)
#define WHOLE(type, name, wire_size, style) sizeof(type), {{name, 0, sizeof(type), wire_size, style}}

const description descriptions[READABLE_COUNT] = {
    {"timeline", PMID_OP_TIMELINE, sizeof(TYPE(operation_timeline)),
     {TIME(operation_timeline, create_time), TIME(operation_timeline, ready_time), TIME(operation_timeline, start_time),
      TIME(operation_timeline, end_time), TIME(operation_timeline, complete_time)}},
    {"timeline_gpu", PMID_OP_TIMELINE_GPU, sizeof(TYPE(operation_timeline_gpu)),
     {TIME(operation_timeline_gpu, start_time), TIME(operation_timeline_gpu, end_time)}},
    {"proc_usage", PMID_OP_PROC_USAGE, sizeof(TYPE(operation_processor_usage)), {ID(operation_processor_usage, proc)}},
    {"mem_usage", PMID_OP_MEM_USAGE, sizeof(TYPE(operation_memory_usage)),
     {ID(operation_memory_usage, source), ID(operation_memory_usage, target), AMOUNT(operation_memory_usage, size)}},
    {"inst_timeline", PMID_INST_TIMELINE, sizeof(TYPE(instance_timeline)),
     {ID(instance_timeline, instance), AMOUNT(instance_timeline, create_time), AMOUNT(instance_timeline, ready_time),
      AMOUNT(instance_timeline, delete_time)}},
    {"inst_mem_usage", PMID_INST_MEM_USAGE, sizeof(TYPE(instance_memory_usage)),
     {ID(instance_memory_usage, instance), ID(instance_memory_usage, memory), AMOUNT(instance_memory_usage, bytes)}},
    {"event_waits", PMID_OP_EVENT_WAITS, sizeof(TYPE(operation_event_wait_interval)),
     {TIME(operation_event_wait_interval, wait_start), TIME(operation_event_wait_interval, wait_ready),
      TIME(operation_event_wait_interval, wait_end), ID(operation_event_wait_interval, wait_event)}},
    {"backtrace_pcs", PMID_OP_BACKTRACE, WHOLE(uintptr_t, "pc", 8, HANDLE)},
    {"backtrace_symbols", PMID_OP_BACKTRACE, sizeof(TYPE(operation_backtrace_symbol)), {{0}}},
    {"copy_info", PMID_OP_COPY_INFO, sizeof(TYPE(operation_copy_info)),
     {ID(operation_copy_info, src_indirection_inst), ID(operation_copy_info, dst_indirection_inst),
      FIELD(operation_copy_info, src_indirection_field, 4, SIGNED_NUMBER),
      FIELD(operation_copy_info, dst_indirection_field, 4, SIGNED_NUMBER),
      FIELD(operation_copy_info, request_type, 4, UNSIGNED_NUMBER),
      FIELD(operation_copy_info, num_hops, 4, UNSIGNED_NUMBER)}},
    {"src_inst", PMID_OP_COPY_INFO, WHOLE(realm_region_instance_t, "instance", 8, HANDLE)},
    {"dst_inst", PMID_OP_COPY_INFO, WHOLE(realm_region_instance_t, "instance", 8, HANDLE)},
    {"src_field", PMID_OP_COPY_INFO, WHOLE(realm_field_id_t, "field", 4, SIGNED_NUMBER)},
    {"dst_field", PMID_OP_COPY_INFO, WHOLE(realm_field_id_t, "field", 4, SIGNED_NUMBER)},
};

readable readable_named(const char *name)
{
    for (readable kind = 0; kind < READABLE_COUNT; kind++) {
        if (strcmp(descriptions[kind].name, name) == 0) {
            return kind;
        }
    }
    fx_broken("not a readable measurement", name);
}

measurement_id readable_id(readable kind, size_t entry)
{
    switch (kind) {
    case BACKTRACE_PCS:
        return PMID_OP_BACKTRACE_PCS;
    case BACKTRACE_SYMBOLS:
        return PMID_OP_BACKTRACE_SYMBOLS;
    case SRC_INST:
        return MAKE_OP_COPY_INFO_SRC_INST_ID(entry);
    case DST_INST:
        return MAKE_OP_COPY_INFO_DST_INST_ID(entry);
    case SRC_FIELD:
        return MAKE_OP_COPY_INFO_SRC_FIELD_ID(entry);
    case DST_FIELD:
        return MAKE_OP_COPY_INFO_DST_FIELD_ID(entry);
    default:
        return descriptions[kind].parent;
    }
}

size_t addressable_entries(void)
{
    size_t narrowest = SIZE_MAX;
    for (readable part = SRC_INST; part < READABLE_COUNT; part++) {
        for (readable other = 0; other <= READABLE_COUNT; other++) {
            const size_t base = readable_id(part, 0);
            const size_t next = other == READABLE_COUNT ? PMID_REALM_LAST : readable_id(other, 0);
            narrowest = next > base && next - base < narrowest ? next - base : narrowest;
        }
    }
    return narrowest;
}

sent_value sent_in(const response_bytes *response, readable kind, size_t entry)
{
    wire_cursor body = wire_body(response, descriptions[kind].parent);
    if (kind == BACKTRACE_SYMBOLS) {
        wire_take_list(&body, 8);
    }
    size_t length = IS_LIST(kind) ? (size_t)wire_take(&body, 8) : 1;
    if (IS_COPY_PART(kind)) {
        body.failed |= entry >= length;
        for (size_t i = 0; i < entry && !body.failed; i++) {
            wire_take_copy_entry(&body);
        }
        body = wire_take_copy_entry(&body).parts[kind - SRC_INST];
        length = body.left / descriptions[kind].fields[0].wire_size;
    }
    return (sent_value){kind, !body.failed, body.failed ? 0 : length, body};
}

static uint64_t field_value(const field *which, const void *element)
{
    const uint64_t value = load_number((const char *)element + which->offset, which->size);
    return which->wire_size == 4 ? (uint32_t)value : value;
}

remark describe_field(const field *which, const void *element)
{
    const unsigned long long value = field_value(which, element);
    remark said;
    if (which->style == SIGNED_NUMBER) {
        const long long number = which->wire_size == 4 ? (int32_t)value : (long long)value;
        snprintf(said.text, sizeof said.text, "%s=%lld", which->name, number);
    } else {
        snprintf(said.text, sizeof said.text, which->style == HANDLE ? "%s=0x%llx" : "%s=%llu", which->name, value);
    }
    return said;
}

static bool symbol_matches(wire_cursor *symbols, const void *element)
{
    const char *symbol = ((const realm_profiling_operation_backtrace_symbol_t *)element)->symbol;
    const wire_cursor text = wire_take_bytes(symbols, wire_take(symbols, 4));
    return !text.failed && text.left <= LONGEST_SYMBOL && memcmp(symbol, text.next, text.left) == 0 &&
           symbol[text.left] == '\0';
}

bool matches_sent(sent_value sent, const void *elements, size_t length, remark *difference)
{
    const description *type = &descriptions[sent.kind];
    for (size_t index = 0; index < length; index++) {
        const char *element = (const char *)elements + index * type->element_size;
        if (sent.kind == BACKTRACE_SYMBOLS && !symbol_matches(&sent.elements, element)) {
            snprintf(difference->text, sizeof difference->text, "symbol %lu is not the text sent with a terminator",
                     (unsigned long)index);
            return false;
        }
        wire_copy_entry entry = {0};
        if (sent.kind == COPY_INFO) {
            entry = wire_take_copy_entry(&sent.elements);
        }
        for (const field *which = type->fields; which->name != NULL; which++) {
            const unsigned long long read = field_value(which, element);
            const unsigned long long wanted = sent.kind == COPY_INFO ? entry.summary[which - type->fields]
                                                                     : wire_take(&sent.elements, which->wire_size);
            if (read != wanted) {
                snprintf(difference->text, sizeof difference->text, "%s[%lu].%s is 0x%llx, but 0x%llx was sent",
                         type->name, (unsigned long)index, which->name, read, wanted);
                return false;
            }
        }
    }
    return true;
}

bool getter_agrees(const response_bytes *response, readable kind, size_t entry, remark *difference)
{
    const sent_value sent = sent_in(response, kind, entry);
    const measurement_id id = readable_id(kind, entry);
    const realm_status_t due = sent.is_present ? REALM_SUCCESS : REALM_PROFILING_ERROR_INVALID_MEASUREMENT;
    const size_t size = sent.length * descriptions[kind].element_size;
    size_t count = IS_LIST(kind) ? SIZE_MAX : 0;
    realm_status_t status = realm_profiling_response_get_measurement(response, id, NULL, IS_LIST(kind) ? &count : NULL);
    bool agrees = status == due && (!sent.is_present || !IS_LIST(kind) || count == sent.length);
    if (agrees && sent.is_present) {
        void *elements = malloc(size + 1);
        fx_poison(elements, size + 1);
        status = realm_profiling_response_get_measurement(response, id, elements, &count);
        agrees = status == due && (!IS_LIST(kind) || count == sent.length);
        const bool differs = agrees && !matches_sent(sent, elements, sent.length, difference);
        free(elements);
        if (differs) {
            return false;
        }
    }
    if (!agrees) {
        snprintf(difference->text, sizeof difference->text, "%s, %s with length %lu, gave %s and count %lu",
                 descriptions[kind].name, sent.is_present ? "present" : "absent", (unsigned long)sent.length,
                 status_name(status), (unsigned long)count);
    }
    return agrees;
}

static bool probe_agrees(const response_bytes *response, measurement_id id, bool is_present, remark *difference)
{
    const realm_status_t status = realm_profiling_response_get_measurement(response, id, NULL, NULL);
    if (status == (is_present ? REALM_SUCCESS : REALM_PROFILING_ERROR_INVALID_MEASUREMENT)) {
        return true;
    }
    snprintf(difference->text, sizeof difference->text, "a probe of the %s id %u gave %s",
             is_present ? "present" : "absent", (unsigned)id, status_name(status));
    return false;
}

bool getter_agrees_throughout(const response_bytes *response, remark *difference)
{
    for (size_t i = 0; i < WIRE_ID_COUNT; i++) {
        if (!wire_has(response, wire_id_at(i)) && !probe_agrees(response, wire_id_at(i), false, difference)) {
            return false;
        }
    }
    const size_t entries = sent_in(response, COPY_INFO, 0).length;
    for (readable kind = 0; kind < READABLE_COUNT; kind++) {
        const bool has_parent = wire_has(response, descriptions[kind].parent);
        const bool is_unspecified = has_parent && IS_COPY_PART(kind) && entries == 0;
        if (!is_unspecified && !probe_agrees(response, readable_id(kind, 0), has_parent, difference)) {
            return false;
        }
        for (size_t entry = 0; entry <= (IS_COPY_PART(kind) ? entries : 0); entry++) {
            if (!getter_agrees(response, kind, entry, difference)) {
                return false;
            }
        }
    }
    return true;
}
