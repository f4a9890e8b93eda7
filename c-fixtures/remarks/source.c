#include "source.h"

#include "generate.h"
#if defined(FX_API_REMARKS_V1)
#include "remarks-v1/container.h"
#endif

size_t terminator_size(void)
{
    return !fx_param_or("stays_in_buffer", true);
}

const char *guarded_copy(const void *data, size_t size)
{
    const size_t extent = size + terminator_size() + fx_odd_padding(size + terminator_size());
    char *copy = memset(fx_guarded(extent), 0, extent);
    if (size > 0) {
        memcpy(copy, data, size);
    }
    fx_guarded_freeze(copy, extent);
    return copy;
}

static void add_valid_remarks(struct bytes *out, const char *name, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        bytes_add_string(out, "--- !Passed\nPass:            inline\nName:            ");
        bytes_add_string(out, name);
        bytes_add_string(out, "\nFunction:        main\n...\n");
    }
}

#define FIELDS "--- !Missed\nPass:            licm\nName:            Hoisted\nFunction:        sum\n"
#define ARGUMENT FIELDS "Args:\n  - Callee:          g\n    "

/* What goes around the input, for each value of `input_is`. */
static const struct frame {
    const char *name, *start, *end;
} frames[] = {
    {"file", "", ""},
    {"fields", FIELDS, ""},
    {"value", FIELDS "Args:\n  - String:          ", "\n...\n"},
    {"hotness", FIELDS "Hotness:         ", "\n...\n"},
    {"line", FIELDS "DebugLoc:        { File: a.c, Line: ", ", Column: 2 }\n...\n"},
    {"column", FIELDS "DebugLoc:        { File: a.c, Line: 1, Column: ", " }\n...\n"},
    {"argument_line", ARGUMENT "DebugLoc:        { File: a.c, Line: ", ", Column: 2 }\n...\n"},
    {"argument_column", ARGUMENT "DebugLoc:        { File: a.c, Line: 1, Column: ", " }\n...\n"},
};

static const struct frame *chosen_frame(void)
{
    for (size_t i = 0; i < sizeof frames / sizeof *frames; i++) {
        if (!fx_has_param("input_is") || fx_param_is("input_is", frames[i].name)) {
            return &frames[i];
        }
    }
    fx_broken("unknown kind of input", fx_param_text("input_is"));
}

static void add_input(struct bytes *out)
{
    size_t size;
    const void *input = fx_input(&size);
    const struct frame *frame = chosen_frame();
    add_valid_remarks(out, "Before", fx_param_or("before", 0));
    bytes_add_string(out, frame->start);
    bytes_add(out, input, size);
    bytes_add_string(out, frame->end);
    add_valid_remarks(out, "After", fx_param_or("after", 0));
}

struct source source_load(uint64_t seed)
{
    struct source source = {.format = fx_param_is("format", "bitstream") ? FORMAT_BITSTREAM : FORMAT_YAML};
    struct bytes content = {0};
    const bool is_generated = fx_has_param("generate");
    if (is_generated) {
        source.truth = generate_remarks(seed);
    }
    if (fx_has_param("container")) {
#if defined(FX_API_REMARKS_V1)
        source.format = FORMAT_BITSTREAM;
        write_container(&content, is_generated ? &source.truth : NULL);
#else
        fx_broken("this API reads only YAML", "container");
#endif
    } else if (is_generated) {
        write_yaml(&content, &source.truth);
    } else {
        add_input(&content);
    }
    source.size = content.size -= (size_t)fx_param_or("cut", 0);
    if (fx_has_param("beyond")) {
        bytes_add_string(&content, fx_param_text("beyond"));
    }
    source.data = guarded_copy(content.data, content.size);
    free(content.data);
    return source;
}

void reader_close(LLVMRemarkParserRef parser)
{
    if (can.dispose_parser) {
        LLVMRemarkParserDispose(parser);
    }
}

LLVMRemarkParserRef source_open(const struct source *source)
{
    return reader_open(source->format, source->data, source->size);
}

enum format format_of(const void *data, size_t size)
{
    return REMARKS_API_VERSION > 0 && size >= 4 && memcmp(data, "RMRK", 4) == 0 ? FORMAT_BITSTREAM : FORMAT_YAML;
}
