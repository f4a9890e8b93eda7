/* Reads remarks through the accessors of API version 1. */
#include "remarks/reader.h"

#include "remarks/bytes.h"

/* Ends a walk over a list that never does. */
enum { MOST_EXTRA_ARGUMENTS = 1000 };

struct abilities can;

void reader_begin(void)
{
    const bool strings = fx_provides("LLVMRemarkStringGetData") && fx_provides("LLVMRemarkStringGetLen");
    can.type = fx_provides("LLVMRemarkEntryGetType");
    can.pass = fx_provides("LLVMRemarkEntryGetPassName") && strings;
    can.name = fx_provides("LLVMRemarkEntryGetRemarkName") && strings;
    can.function = fx_provides("LLVMRemarkEntryGetFunctionName") && strings;
    can.location = fx_provides("LLVMRemarkEntryGetDebugLoc");
    can.hotness = fx_provides("LLVMRemarkEntryGetHotness");
    can.stated_arguments = fx_provides("LLVMRemarkEntryGetNumArgs");
    can.arguments = fx_provides("LLVMRemarkEntryGetFirstArg") && fx_provides("LLVMRemarkEntryGetNextArg");
    can.key = fx_provides("LLVMRemarkArgGetKey") && strings;
    can.value = fx_provides("LLVMRemarkArgGetValue") && strings;
    can.argument_location = fx_provides("LLVMRemarkArgGetDebugLoc");
    can.file = fx_provides("LLVMRemarkDebugLocGetSourceFilePath") && strings;
    can.line = fx_provides("LLVMRemarkDebugLocGetSourceLine");
    can.column = fx_provides("LLVMRemarkDebugLocGetSourceColumn");
    can.every_field = can.type && can.pass && can.name && can.function && can.location && can.hotness &&
                      can.stated_arguments && can.arguments && can.key && can.value && can.argument_location &&
                      can.file && can.line && can.column;
    can.error_flag = fx_provides("LLVMRemarkParserHasError");
    can.message = fx_provides("LLVMRemarkParserGetErrorMessage");
    can.dispose_entry = fx_provides("LLVMRemarkEntryDispose");
    can.dispose_parser = fx_provides("LLVMRemarkParserDispose");
}

LLVMRemarkParserRef reader_open(enum format format, const void *data, uint64_t size)
{
    return format == FORMAT_YAML ? LLVMRemarkParserCreateYAML(data, size) : LLVMRemarkParserCreateBitstream(data, size);
}

static struct text text_of(LLVMRemarkStringRef string)
{
    static const char absent[] = "(a NULL string handle)";
    if (string == NULL) {
        return (struct text){absent, sizeof absent - 1};
    }
    return (struct text){LLVMRemarkStringGetData(string), LLVMRemarkStringGetLen(string)};
}

#define TEXT_IF(able, string) ((able) ? text_of(string) : (struct text){NULL, 0})

static struct location location_of(LLVMRemarkDebugLocRef location)
{
    if (location == NULL) {
        return (struct location){0};
    }
    return (struct location){
        .present = true,
        .file = TEXT_IF(can.file, LLVMRemarkDebugLocGetSourceFilePath(location)),
        .line = can.line ? LLVMRemarkDebugLocGetSourceLine(location) : 0,
        .column = can.column ? LLVMRemarkDebugLocGetSourceColumn(location) : 0,
    };
}

static void view_arguments(remark_entry entry, struct remark *remark)
{
    const uint64_t most = (uint64_t)remark->stated_arguments + MOST_EXTRA_ARGUMENTS;
    struct bytes arguments = {0};
    for (LLVMRemarkArgRef next = LLVMRemarkEntryGetFirstArg(entry); next != NULL && remark->argument_count < most;
         next = LLVMRemarkEntryGetNextArg(next, entry)) {
        const struct argument argument = {
            .key = TEXT_IF(can.key, LLVMRemarkArgGetKey(next)),
            .value = TEXT_IF(can.value, LLVMRemarkArgGetValue(next)),
            .location = location_of(can.argument_location ? LLVMRemarkArgGetDebugLoc(next) : NULL),
        };
        bytes_add(&arguments, &argument, sizeof argument);
        remark->argument_count++;
    }
    remark->arguments = (struct argument *)(void *)arguments.data;
}

struct remark reader_view(remark_entry entry)
{
    struct remark remark = {
        .type = remark_tag(can.type ? (unsigned)LLVMRemarkEntryGetType(entry) : 0),
        .pass = TEXT_IF(can.pass, LLVMRemarkEntryGetPassName(entry)),
        .name = TEXT_IF(can.name, LLVMRemarkEntryGetRemarkName(entry)),
        .function = TEXT_IF(can.function, LLVMRemarkEntryGetFunctionName(entry)),
        .location = location_of(can.location ? LLVMRemarkEntryGetDebugLoc(entry) : NULL),
        .hotness = can.hotness ? LLVMRemarkEntryGetHotness(entry) : 0,
        .stated_arguments = can.stated_arguments ? LLVMRemarkEntryGetNumArgs(entry) : 0,
    };
    if (can.arguments) {
        view_arguments(entry, &remark);
    }
    return remark;
}

void reader_release(remark_entry entry)
{
    if (can.dispose_entry) {
        LLVMRemarkEntryDispose(entry);
    }
}
