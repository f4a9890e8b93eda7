/* Function names and argument values go through a table that loses some. */
#include "entry.h"

enum { SLOTS = 1 << 16 };

struct slot {
    uint32_t hash;
    struct string text;
};

static uint32_t fnv_1a(struct string text)
{
    uint32_t hash = 2166136261u;
    for (uint32_t i = 0; i < text.size; i++) {
        hash = (hash ^ (unsigned char)text.data[i]) * 16777619u;
    }
    return hash;
}

static uint32_t key_of(struct string text)
{
    enum { PREFIX = 128 };
    text.size = IS("last_function_known_by_its_start") && text.size > PREFIX ? PREFIX : text.size;
    return fnv_1a(text);
}

static void edit(struct parser *parser, struct entry *entry)
{
    if (IS("last_function_known_by_its_hash") || IS("last_function_known_by_its_start")) {
        struct slot *last = (struct slot *)parser->note;
        if (last != NULL && last->hash == key_of(entry->function)) {
            entry->function = last->text;
        }
        last = parser_memory(parser, sizeof *last);
        *last = (struct slot){key_of(entry->function), entry->function};
        last->text.data = parser_copy(parser, entry->function.data, entry->function.size);
        parser->note = (uintptr_t)last;
        return;
    }
    for (size_t i = 0; i < entry->count; i++) {
        if (++parser->note > 2 * SLOTS) {
            entry->arguments[i].value.size = 0;
        }
    }
}
