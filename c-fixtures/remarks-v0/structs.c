/* Reports the version, the layout of the structs, and what LLVM leaves in them beyond its promises. */
#include "remarks/source.h"

#include "fixture.h"

#define OFFSET(list, type, field) FX_INT(list, offsetof(type, field))

static void observe_layout(void)
{
    FX_INT("pointer_size", sizeof(void *));
    FX_LIST("string_layout");
    OFFSET("string_layout", LLVMRemarkStringRef, Str);
    OFFSET("string_layout", LLVMRemarkStringRef, Len);
    FX_INT("string_layout", sizeof(LLVMRemarkStringRef));
    FX_LIST("location_layout");
    OFFSET("location_layout", LLVMRemarkDebugLoc, SourceFile);
    OFFSET("location_layout", LLVMRemarkDebugLoc, SourceLineNumber);
    OFFSET("location_layout", LLVMRemarkDebugLoc, SourceColumnNumber);
    FX_INT("location_layout", sizeof(LLVMRemarkDebugLoc));
    FX_LIST("argument_layout");
    OFFSET("argument_layout", LLVMRemarkArg, Key);
    OFFSET("argument_layout", LLVMRemarkArg, Value);
    OFFSET("argument_layout", LLVMRemarkArg, DebugLoc);
    FX_INT("argument_layout", sizeof(LLVMRemarkArg));
    FX_LIST("entry_layout");
    OFFSET("entry_layout", LLVMRemarkEntry, RemarkType);
    OFFSET("entry_layout", LLVMRemarkEntry, PassName);
    OFFSET("entry_layout", LLVMRemarkEntry, RemarkName);
    OFFSET("entry_layout", LLVMRemarkEntry, FunctionName);
    OFFSET("entry_layout", LLVMRemarkEntry, DebugLoc);
    OFFSET("entry_layout", LLVMRemarkEntry, Hotness);
    OFFSET("entry_layout", LLVMRemarkEntry, NumArgs);
    OFFSET("entry_layout", LLVMRemarkEntry, Args);
    FX_INT("entry_layout", sizeof(LLVMRemarkEntry));
}

static void observe_habits(void)
{
    const struct source source = source_load(1);
    const LLVMRemarkParserRef parser = source_open(&source);
    const LLVMRemarkEntry *entry = LLVMRemarkParserGetNext(parser);
    if (entry != NULL) {
        const uintptr_t address = (uintptr_t)entry;
        FX_BOOL("absent_file_is_null", entry->DebugLoc.SourceFile.Str == NULL);
        FX_BOOL("absent_args_are_null", entry->Args == NULL);
        FX_BOOL("strings_are_borrowed", (uintptr_t)entry->PassName.Str - (uintptr_t)source.data < source.size);
        FX_BOOL("entry_is_reused", (uintptr_t)LLVMRemarkParserGetNext(parser) == address);
    }
    reader_close(parser);
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    reader_begin();
    FX_INT("header_version", REMARKS_API_VERSION);
    if (fx_provides("LLVMRemarkVersion")) {
        FX_UINT("library_version", LLVMRemarkVersion());
    }
    observe_layout();
    if (fx_has_param("input")) {
        observe_habits();
    }
    return fx_end();
}
