/* The dump of API version 0. */
#include "dump.h"

#if REMARKS_API_VERSION == 0

static void pack_string(enum field field, LLVMRemarkStringRef string)
{
    fx_pack_text(field, string.Str, string.Len);
}

static void pack_location(const LLVMRemarkDebugLoc *location)
{
    if (location->SourceFile.Len == 0 && location->SourceLineNumber == 0 && location->SourceColumnNumber == 0) {
        fx_pack_none(FIELD_LOC);
        return;
    }
    fx_pack_record(FIELD_LOC);
    pack_string(FIELD_FILE, location->SourceFile);
    fx_pack_uint(FIELD_LINE, location->SourceLineNumber);
    fx_pack_uint(FIELD_COLUMN, location->SourceColumnNumber);
    fx_pack_close();
}

void pack_entry(remark_entry entry)
{
    pack_string(FIELD_TYPE, entry->RemarkType);
    pack_string(FIELD_PASS, entry->PassName);
    pack_string(FIELD_NAME, entry->RemarkName);
    pack_string(FIELD_FUNCTION, entry->FunctionName);
    pack_location(&entry->DebugLoc);
    fx_pack_uint(FIELD_HOTNESS, entry->Hotness);
    fx_pack_uint(FIELD_NUM_ARGS, entry->NumArgs);
    fx_pack_list(FIELD_ARGS);
    for (uint32_t i = 0; i < entry->NumArgs; i++) {
        fx_pack_record(FIELD_ARGS);
        pack_string(FIELD_KEY, entry->Args[i].Key);
        pack_string(FIELD_VALUE, entry->Args[i].Value);
        pack_location(&entry->Args[i].DebugLoc);
        fx_pack_close();
    }
    fx_pack_close();
}

#endif
