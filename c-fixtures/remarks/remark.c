#include "remark.h"

#include <string.h>

struct text remark_tag(unsigned type)
{
    static const char *const tags[REMARK_TYPES] = {
        "!Unknown", "!Passed", "!Missed", "!Analysis", "!AnalysisFPCommute", "!AnalysisAliasing", "!Failure",
    };
    const char *tag = type < REMARK_TYPES ? tags[type] : "(outside the enumeration)";
    return (struct text){tag, strlen(tag)};
}

bool text_equal(struct text a, struct text b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static bool location_equal(const struct location *a, const struct location *b)
{
    return a->present == b->present && text_equal(a->file, b->file) && a->line == b->line && a->column == b->column;
}

static const char *argument_difference(const struct argument *a, const struct argument *b)
{
    return !text_equal(a->key, b->key)                   ? "an argument's key"
           : !text_equal(a->value, b->value)             ? "an argument's value"
           : !location_equal(&a->location, &b->location) ? "an argument's location"
                                                         : NULL;
}

const char *remark_difference(const struct remark *a, const struct remark *b)
{
    const char *field = !text_equal(a->type, b->type)                 ? "the type"
                        : !text_equal(a->pass, b->pass)               ? "the pass name"
                        : !text_equal(a->name, b->name)               ? "the remark name"
                        : !text_equal(a->function, b->function)       ? "the function name"
                        : !location_equal(&a->location, &b->location) ? "the location"
                        : a->hotness != b->hotness                    ? "the hotness"
                        : a->stated_arguments != b->stated_arguments  ? "the argument count"
                        : a->argument_count != b->argument_count      ? "the length of the argument list"
                                                                      : NULL;
    for (size_t i = 0; field == NULL && i < a->argument_count; i++) {
        field = argument_difference(&a->arguments[i], &b->arguments[i]);
    }
    return field;
}

static void mix(uint64_t *digest, uint64_t value)
{
    *digest = (*digest ^ value) * UINT64_C(0x100000001B3);
}

static void mix_text(uint64_t *digest, struct text text)
{
    mix(digest, text.size);
    for (size_t i = 0; i < text.size; i++) {
        mix(digest, (unsigned char)text.data[i]);
    }
}

static void mix_location(uint64_t *digest, const struct location *location)
{
    mix(digest, location->present);
    mix_text(digest, location->file);
    mix(digest, location->line);
    mix(digest, location->column);
}

uint64_t remark_digest(const struct remark *remark)
{
    uint64_t digest = UINT64_C(0xCBF29CE484222325);
    mix_text(&digest, remark->type);
    mix_text(&digest, remark->pass);
    mix_text(&digest, remark->name);
    mix_text(&digest, remark->function);
    mix_location(&digest, &remark->location);
    mix(&digest, remark->hotness);
    mix(&digest, remark->stated_arguments);
    for (size_t i = 0; i < remark->argument_count; i++) {
        mix_text(&digest, remark->arguments[i].key);
        mix_text(&digest, remark->arguments[i].value);
        mix_location(&digest, &remark->arguments[i].location);
    }
    return digest;
}
