#include "observe.h"

#include <stdlib.h>

static void observe_location(const struct location *location)
{
    if (!location->present) {
        FX_NONE("loc");
        return;
    }
    FX_RECORD("loc");
    if (can.file) FX_TEXT("file", location->file.data, location->file.size);
    if (can.line) FX_UINT("line", location->line);
    if (can.column) FX_UINT("column", location->column);
    fx_close_record();
}

static void observe_arguments(const struct remark *remark)
{
    FX_LIST("args");
    for (size_t i = 0; i < remark->argument_count; i++) {
        const struct argument *argument = &remark->arguments[i];
        FX_RECORD("args");
        if (can.key) FX_TEXT("key", argument->key.data, argument->key.size);
        if (can.key && fx_param_or("measure_keys", false)) FX_UINT("key_size", argument->key.size);
        if (can.value) FX_TEXT("value", argument->value.data, argument->value.size);
        if (can.argument_location) observe_location(&argument->location);
        fx_close_record();
    }
}

void observe_entry(remark_entry entry)
{
    const struct remark remark = reader_view(entry);
    if (can.type) FX_TEXT("type", remark.type.data, remark.type.size);
    if (can.pass) FX_TEXT("pass", remark.pass.data, remark.pass.size);
    if (can.name) FX_TEXT("name", remark.name.data, remark.name.size);
    if (can.function) FX_TEXT("function", remark.function.data, remark.function.size);
    if (can.location) observe_location(&remark.location);
    if (can.hotness) FX_UINT("hotness", remark.hotness);
    if (can.stated_arguments) FX_UINT("num_args", remark.stated_arguments);
    if (can.arguments) observe_arguments(&remark);
    free(remark.arguments);
}
