#include "source.h"

#include "generate.h"
#if defined(FX_API_REMARKS_V1)
#include "remarks-v1/container.h"
#endif

const char *guarded_copy(const void *data, size_t size)
{
    char *copy = fx_guarded(size);
    if (size > 0) {
        memcpy(copy, data, size);
    }
    fx_guarded_freeze(copy, size);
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

static void add_input(struct bytes *out)
{
    size_t size;
    const void *input = fx_input(&size);
    add_valid_remarks(out, "Before", fx_param_or("before", 0));
    const bool is_value = fx_param_is("input_is", "value");
    if (is_value || fx_param_is("input_is", "fields")) {
        bytes_add_string(out, "--- !Missed\nPass:            licm\nName:            Hoisted\nFunction:        sum\n");
    }
    bytes_add_string(out, is_value ? "Args:\n  - String:          " : "");
    bytes_add(out, input, size);
    bytes_add_string(out, is_value ? "\n...\n" : "");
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
