/* Realm's C++ profiling classes in plain types. Realm's realm_c.h and the proposal's declare the
 * same names differently, so no file can include both. */
#ifndef TICKPROOF_REALM_BRIDGE_H
#define TICKPROOF_REALM_BRIDGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A Realm::ProfilingRequestSet, and a request in one. */
void *bridge_new_set(void);
void bridge_delete_set(void *set);
void *bridge_add_request(void *set, uint64_t processor, unsigned task, int priority, bool report_if_empty,
                         const void *payload, size_t payload_size);
void bridge_add_measurement(void *request, unsigned id);

/* The lists inside a backtrace or a copy's entry. */
typedef enum { WHOLE, ADDRESSES, SYMBOLS, SOURCES, DESTINATIONS, SOURCE_FIELDS, DESTINATION_FIELDS } bridge_part;

typedef struct {
    unsigned id;
    bridge_part part;
    size_t entry;
} bridge_query;

/* The members of one C++ struct in their order, or a symbol and its length. */
typedef struct {
    uint64_t words[6];
    const char *text;
} bridge_element;

typedef void (*bridge_visitor)(void *context, const bridge_element *element);
typedef enum { BRIDGE_READ, BRIDGE_ABSENT, BRIDGE_DAMAGED } bridge_outcome;

/* Both go through Realm::ProfilingResponse. */
bool bridge_has(const void *data, size_t size, unsigned id);
bridge_outcome bridge_read(const void *data, size_t size, bridge_query query, bridge_visitor visit, void *context);

#ifdef __cplusplus
}
#endif

#endif
