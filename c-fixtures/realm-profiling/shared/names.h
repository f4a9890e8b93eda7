/* Names for statuses and measurement ids, so that no case depends on a number that a header may choose. */
#ifndef TICKPROOF_REALM_NAMES_H
#define TICKPROOF_REALM_NAMES_H

#include <realm/realm_c.h>

#include <stddef.h>

/* Here and in the other shared headers: short names must not interpose on the library's own. */
#pragma GCC visibility push(hidden)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef realm_profiling_measurement_id_t measurement_id;

/* The constant's name without "REALM_", or the number. Valid until this thread's next call. */
const char *status_name(realm_status_t status);

/* The ids that can be on the wire, in ascending order. */
enum { WIRE_ID_COUNT = 23 };
measurement_id wire_id_at(size_t index);
/* The constant's name in lower case, without "PMID_" and "OP_". */
const char *id_name(measurement_id id);
/* Reads names joined by '+', up to a comma or the end. "all" stands for every wire id, and a
 * number for itself. Returns how many it stored. */
size_t parse_ids(const char *text, measurement_id *ids, size_t room);

#pragma GCC visibility pop
#endif
