/* The dump of API version 1. A field that the library has no function for is left out. */
#include "dump.h"

#if REMARKS_API_VERSION == 1

/* Ends a walk over a list that never does. */
enum { MOST_EXTRA_ARGUMENTS = 1000 };

static void pack_string(enum field field, LLVMRemarkStringRef string)
{
    if (string == NULL) {
        fx_pack_none(field);
    } else {
        fx_pack_text(field, LLVMRemarkStringGetData(string), LLVMRemarkStringGetLen(string));
    }
}

static void pack_location(LLVMRemarkDebugLocRef location)
{
    if (location == NULL) {
        fx_pack_none(FIELD_LOC);
        return;
    }
    fx_pack_record(FIELD_LOC);
    if (can.file) pack_string(FIELD_FILE, LLVMRemarkDebugLocGetSourceFilePath(location));
    if (can.line) fx_pack_uint(FIELD_LINE, LLVMRemarkDebugLocGetSourceLine(location));
    if (can.column) fx_pack_uint(FIELD_COLUMN, LLVMRemarkDebugLocGetSourceColumn(location));
    fx_pack_close();
}

static void pack_arguments(remark_entry entry, uint64_t most)
{
    fx_pack_list(FIELD_ARGS);
    for (LLVMRemarkArgRef next = LLVMRemarkEntryGetFirstArg(entry); next != NULL && most-- > 0;
         next = LLVMRemarkEntryGetNextArg(next, entry)) {
        fx_pack_record(FIELD_ARGS);
        if (can.key) pack_string(FIELD_KEY, LLVMRemarkArgGetKey(next));
        if (can.value) pack_string(FIELD_VALUE, LLVMRemarkArgGetValue(next));
        if (can.argument_location) pack_location(LLVMRemarkArgGetDebugLoc(next));
        fx_pack_close();
    }
    fx_pack_close();
}

void pack_entry(remark_entry entry)
{
    const uint64_t stated = can.stated_arguments ? LLVMRemarkEntryGetNumArgs(entry) : 0;
    if (can.type) {
        const struct text tag = remark_tag((unsigned)LLVMRemarkEntryGetType(entry));
        fx_pack_text(FIELD_TYPE, tag.data, tag.size);
    }
    if (can.pass) pack_string(FIELD_PASS, LLVMRemarkEntryGetPassName(entry));
    if (can.name) pack_string(FIELD_NAME, LLVMRemarkEntryGetRemarkName(entry));
    if (can.function) pack_string(FIELD_FUNCTION, LLVMRemarkEntryGetFunctionName(entry));
    if (can.location) pack_location(LLVMRemarkEntryGetDebugLoc(entry));
    if (can.hotness) fx_pack_uint(FIELD_HOTNESS, LLVMRemarkEntryGetHotness(entry));
    if (can.stated_arguments) fx_pack_uint(FIELD_NUM_ARGS, stated);
    if (can.arguments) pack_arguments(entry, stated + MOST_EXTRA_ARGUMENTS);
}

#endif
