/* The measurements that the getter converts, and a comparison of its output with the wire. */
#ifndef TICKPROOF_REALM_READABLE_H
#define TICKPROOF_REALM_READABLE_H

#include "wire.h"

#pragma GCC visibility push(hidden)

typedef enum {
    TIMELINE, TIMELINE_GPU, PROC_USAGE, MEM_USAGE, INST_TIMELINE, INST_MEM_USAGE,
    EVENT_WAITS, BACKTRACE_PCS, BACKTRACE_SYMBOLS, COPY_INFO,
    SRC_INST, DST_INST, SRC_FIELD, DST_FIELD,
    READABLE_COUNT
} readable;

#define IS_LIST(kind) ((kind) >= EVENT_WAITS)
#define IS_COPY_PART(kind) ((kind) >= SRC_INST)
/* The longest symbol that has room for its terminator. */
#define LONGEST_SYMBOL (sizeof(((realm_profiling_operation_backtrace_symbol_t *)0)->symbol) - 1)

typedef struct {
    const char *name;
    size_t offset, size; /* In the C type. */
    size_t wire_size;
    enum { SIGNED_NUMBER, UNSIGNED_NUMBER, HANDLE } style;
} field;

typedef struct {
    const char *name;
    measurement_id parent;
    size_t element_size;
    field fields[7]; /* In wire order, up to one without a name. */
} description;

extern const description descriptions[READABLE_COUNT];

readable readable_named(const char *name);
/* `entry` matters to the four parts of a copy entry only. */
measurement_id readable_id(readable kind, size_t entry);
/* How many entries the header's sub-id ranges can tell apart. */
size_t addressable_entries(void);

/* What the wire holds for one measurement. */
typedef struct {
    readable kind;
    bool is_present;
    size_t length;
    wire_cursor elements;
} sent_value;
sent_value sent_in(const response_bytes *response, readable kind, size_t entry);

typedef struct {
    char text[160];
} remark;

/* Compares the first `length` elements. On a difference, describes the first and returns false. */
bool matches_sent(sent_value sent, const void *elements, size_t length, remark *difference);
/* "name=value" for one field of an element. */
remark describe_field(const field *which, const void *element);

/* Sizes, fetches and compares one measurement, present or not. */
bool getter_agrees(const response_bytes *response, readable kind, size_t entry, remark *difference);
/* Probes, sizes, fetches and compares every measurement, present or not, and one copy entry past the last. */
bool getter_agrees_throughout(const response_bytes *response, remark *difference);

#pragma GCC visibility pop
#endif
