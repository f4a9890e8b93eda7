/* For a reproducer of generated.c: a source of one remark, the first that the library gets wrong, and its true fields.
 * `with_previous` puts the remark before it first. */
#include "given.h"

#include "remarks/check.h"
#include "remarks/generate.h"
#if defined(FX_API_REMARKS_V1)
#include "remarks-v1/container.h"
#endif

static void observe_location(const struct location *location)
{
    if (!location->present) {
        FX_NONE("loc");
        return;
    }
    FX_RECORD("loc");
    FX_TEXT("file", location->file.data, location->file.size);
    FX_UINT("line", location->line);
    FX_UINT("column", location->column);
    fx_close_record();
}

static void observe_truth(const struct remark *remark)
{
    FX_RECORD("remarks");
    FX_TEXT("type", remark->type.data, remark->type.size);
    FX_TEXT("pass", remark->pass.data, remark->pass.size);
    FX_TEXT("name", remark->name.data, remark->name.size);
    FX_TEXT("function", remark->function.data, remark->function.size);
    observe_location(&remark->location);
    FX_UINT("hotness", remark->hotness);
    FX_LIST("args");
    for (const struct argument *next = remark->arguments; next < remark->arguments + remark->argument_count; next++) {
        FX_RECORD("args");
        FX_TEXT("key", next->key.data, next->key.size);
        FX_TEXT("value", next->value.data, next->value.size);
        observe_location(&next->location);
        fx_close_record();
    }
    fx_close_record();
}

/* NULL if the library reads them all. */
static struct remark *first_wrong(const struct source *source)
{
    struct check check = {.source = source, .parser = source_open(source)};
    size_t right = 0;
    while (!check.is_over && check.difference[0] == '\0') {
        right = check.count;
        check_fetch(&check);
        check_compare(&check);
    }
    reader_close(check.parser);
    return right < source->truth.count ? &source->truth.items[right] : NULL;
}

int main(int argc, char **argv)
{
    static struct source whole;
    fx_begin(argc, argv);
    reader_begin();
    whole = source_load(1);
    if (whole.truth.count == 0) {
        fx_skip("the source has no remark");
    }
    struct remark *wrong = first_wrong(&whole);
    const bool has_previous = fx_param_or("with_previous", false) && wrong != NULL && wrong > whole.truth.items;
    const struct remarks one = {.count = 1 + has_previous, .items = wrong != NULL ? wrong - has_previous : whole.truth.items};
    struct bytes content = {0};
    if (whole.format == FORMAT_YAML) {
        write_yaml(&content, &one);
    } else {
#if defined(FX_API_REMARKS_V1)
        write_container(&content, &one);
#endif
    }
    observe_source(&(struct source){.format = whole.format, .data = content.data, .size = content.size}, 0);
    FX_RECORD("expect");
    FX_LIST("remarks");
    for (size_t i = 0; i < one.count; i++) {
        observe_truth(&one.items[i]);
    }
    fx_close_record();
    if (whole.truth.count > 1) {
        FX_STRING("left_out", "the remarks after the first");
    }
    free(content.data);
    return fx_end();
}
