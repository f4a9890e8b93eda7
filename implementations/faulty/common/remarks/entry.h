/* An entry of the wrapper's own, which it may edit between the reference and the caller. */
#ifndef TICKPROOF_REMARKS_ENTRY_H
#define TICKPROOF_REMARKS_ENTRY_H

#include "wrapper.h"

struct string {
    const char *data;
    uint32_t size;
};

struct place {
    bool present;
    struct string file;
    uint64_t line, column;
};

struct argument {
    struct string key, value;
    struct place at;
};

struct entry {
    enum { PASSED = 1, FAILURE = 6 } type; /* For the handle API. */
    struct string tag;                     /* For the struct API. */
    struct string pass, name, function;
    struct place at;
    uint64_t hotness, stated_count;
    size_t count;
    struct argument arguments[];
};

static inline struct entry *new_entry(size_t count)
{
    struct entry *entry = calloc(1, sizeof *entry + count * sizeof *entry->arguments);
    entry->stated_count = entry->count = count;
    return entry;
}

/* Each API's header defines these. `take` consumes the reference's entry, and `offer` consumes ours. */
static struct entry *take(entry_ref real);
static entry_ref offer(struct parser *parser, struct entry *entry);

#if defined(FX_API_REMARKS_V0)
#include "../../remarks-v0/structs.h"
#else
#include "../../remarks-v1/accessors.h"
#endif

/* The wrapper defines this. */
static void edit(struct parser *parser, struct entry *entry);

static entry_ref next_edited(struct parser *parser)
{
    const entry_ref real = real_next(parser);
    if (real == NULL) {
        return NULL;
    }
    struct entry *entry = take(real);
    if (is_affected(parser)) {
        edit(parser, entry);
    }
    if (parser->own_error != NULL) {
        free(entry);
        return real_next(parser);
    }
    return offer(parser, entry);
}

static const struct hooks hooks = {.next = next_edited, .is_for_every_format = true};

#endif
