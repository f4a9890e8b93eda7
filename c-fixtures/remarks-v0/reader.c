/* Reads remarks from the structs of API version 0. */
#include "remarks/reader.h"

#include "remarks/bytes.h"

struct abilities can;

void reader_begin(void)
{
    can.type = can.pass = can.name = can.function = can.location = can.hotness = true;
    can.stated_arguments = can.arguments = can.key = can.value = can.argument_location = true;
    can.file = can.line = can.column = can.every_field = can.dispose_entry = true;
    can.error_flag = fx_provides("LLVMRemarkParserHasError");
    can.message = fx_provides("LLVMRemarkParserGetErrorMessage");
    can.dispose_parser = fx_provides("LLVMRemarkParserDispose");
}

LLVMRemarkParserRef reader_open(enum format format, const void *data, uint64_t size)
{
    if (format != FORMAT_YAML) {
        fx_broken("this API reads only YAML", "format");
    }
    return LLVMRemarkParserCreate(data, size);
}

static struct text text_of(LLVMRemarkStringRef string)
{
    return (struct text){string.Str, string.Len};
}

static struct location location_of(const LLVMRemarkDebugLoc *location)
{
    const struct text file = text_of(location->SourceFile);
    const uint32_t line = location->SourceLineNumber, column = location->SourceColumnNumber;
    return (struct location){file.size != 0 || line != 0 || column != 0, file, line, column};
}

struct remark reader_view(remark_entry entry)
{
    struct remark remark = {
        .type = text_of(entry->RemarkType),
        .pass = text_of(entry->PassName),
        .name = text_of(entry->RemarkName),
        .function = text_of(entry->FunctionName),
        .location = location_of(&entry->DebugLoc),
        .hotness = entry->Hotness,
        .stated_arguments = entry->NumArgs,
    };
    /* Grown one at a time, so that a wild count is the library's crash and not our failed allocation. */
    struct bytes arguments = {0};
    for (; remark.argument_count < entry->NumArgs; remark.argument_count++) {
        const LLVMRemarkArg *next = &entry->Args[remark.argument_count];
        const struct argument argument = {text_of(next->Key), text_of(next->Value), location_of(&next->DebugLoc)};
        bytes_add(&arguments, &argument, sizeof argument);
    }
    remark.arguments = (struct argument *)(void *)arguments.data;
    return remark;
}

void reader_release(remark_entry entry)
{
    (void)entry; /* The parser owns it. */
}
