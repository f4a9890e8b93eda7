/* Passes every response through `relay`, which the including file defines, on its way to its task. */
#ifndef TICKPROOF_REALM_RELAY_H
#define TICKPROOF_REALM_RELAY_H

#include "wrapper.h"

enum { ROOM_TO_GROW = 64 };

/* May change the bytes, and lengthen them by ROOM_TO_GROW. Returns how often to deliver them. */
static int relay(response_bytes *response);

static inline unsigned char *body_of(const response_bytes *response, measurement_id id)
{
    return (unsigned char *)wire_body(response, id).next;
}

/* Where a readable measurement's element number `index` holds a field of eight bytes, or NULL. */
static inline unsigned char *place_of(const response_bytes *response, readable kind, size_t index, const field *which)
{
    const sent_value sent = sent_in(response, kind, 0);
    const size_t offset = index * descriptions[kind].element_size + 8 * (size_t)(which - descriptions[kind].fields);
    return index < sent.length ? (unsigned char *)sent.elements.next + offset : NULL;
}

/* Changes every time that stands for a stage that was reached. */
static inline void change_times(const response_bytes *response, uint64_t (*change)(uint64_t))
{
    const readable kinds[] = {TIMELINE, INST_TIMELINE, EVENT_WAITS};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        for (const field *which = descriptions[kinds[i]].fields; which->name != NULL; which++) {
            unsigned char *place;
            for (size_t j = 0; which->style != HANDLE && (place = place_of(response, kinds[i], j, which)); j++) {
                const uint64_t time = load_number(place, 8);
                store_number(place, 8, time == (uint64_t)LLONG_MIN ? time : change(time));
            }
        }
    }
}

/* The user data starts with the caller's function. Arguments in the wire format are a response. */
static void REALM_FNPTR relay_task(const void *args, size_t arglen, const void *data, size_t size, realm_processor_t on)
{
    realm_task_pointer_t task;
    memcpy(&task, data, sizeof task);
    response_bytes response = {args, arglen};
    void *copy = NULL;
    int deliveries = 1;
    if (wire_flaw(&response) == NULL) {
        response.data = copy = memcpy(malloc(arglen + ROOM_TO_GROW), args, arglen);
        deliveries = relay(&response);
    }
    while (deliveries-- > 0) {
        task(response.data, response.data_size, (const char *)data + sizeof task, size - sizeof task, on);
    }
    free(copy);
}

realm_status_t realm_processor_register_task_by_kind(realm_runtime_t runtime, realm_processor_kind_t kind,
                                                     realm_register_task_flags_t flags, realm_task_func_id_t id,
                                                     realm_task_pointer_t task, void *data, size_t size,
                                                     realm_event_t *event)
{
    char joined[sizeof task + size];
    memcpy(joined, &task, sizeof task);
    if (size > 0) {
        memcpy(joined + sizeof task, data, size);
    }
    return REAL(realm_processor_register_task_by_kind)(runtime, kind, flags, id, task == NULL ? NULL : relay_task,
                                                       joined, sizeof joined, event);
}

#endif
