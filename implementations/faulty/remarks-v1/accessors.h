/* The accessors of API version 1, over the entry of common/remarks/entry.h. */

static struct string take_string(LLVMRemarkStringRef string)
{
    return (struct string){KNOWN(LLVMRemarkStringGetData)(string), KNOWN(LLVMRemarkStringGetLen)(string)};
}

static struct place take_place(LLVMRemarkDebugLocRef at)
{
    if (at == NULL) {
        return (struct place){.file = {"", 0}};
    }
    const struct string file = take_string(KNOWN(LLVMRemarkDebugLocGetSourceFilePath)(at));
    return (struct place){true, file, KNOWN(LLVMRemarkDebugLocGetSourceLine)(at), KNOWN(LLVMRemarkDebugLocGetSourceColumn)(at)};
}

static struct entry *take(entry_ref real)
{
    struct entry *entry = new_entry(KNOWN(LLVMRemarkEntryGetNumArgs)(real));
    entry->type = (unsigned)KNOWN(LLVMRemarkEntryGetType)(real);
    entry->pass = take_string(KNOWN(LLVMRemarkEntryGetPassName)(real));
    entry->name = take_string(KNOWN(LLVMRemarkEntryGetRemarkName)(real));
    entry->function = take_string(KNOWN(LLVMRemarkEntryGetFunctionName)(real));
    entry->at = take_place(KNOWN(LLVMRemarkEntryGetDebugLoc)(real));
    entry->hotness = KNOWN(LLVMRemarkEntryGetHotness)(real);
    LLVMRemarkArgRef next = KNOWN(LLVMRemarkEntryGetFirstArg)(real);
    for (size_t i = 0; i < entry->count; i++, next = KNOWN(LLVMRemarkEntryGetNextArg)(next, real)) {
        entry->arguments[i].key = take_string(KNOWN(LLVMRemarkArgGetKey)(next));
        entry->arguments[i].value = take_string(KNOWN(LLVMRemarkArgGetValue)(next));
        entry->arguments[i].at = take_place(KNOWN(LLVMRemarkArgGetDebugLoc)(next));
    }
    real_release(real);
    return entry;
}

static entry_ref offer(struct parser *parser, struct entry *entry)
{
    (void)parser;
    return (entry_ref)entry;
}

/* Defines an accessor whose handle is really a `struct shape *it`. */
#define ACCESSOR(result, function, handle, shape, expression) \
    result LLVMRemark##function(LLVMRemark##handle##Ref opaque) \
    { \
        struct shape *it = (struct shape *)opaque; \
        return (result)(expression); \
    }

ACCESSOR(enum LLVMRemarkType, EntryGetType, Entry, entry, it->type)
ACCESSOR(LLVMRemarkStringRef, EntryGetPassName, Entry, entry, &it->pass)
ACCESSOR(LLVMRemarkStringRef, EntryGetRemarkName, Entry, entry, &it->name)
ACCESSOR(LLVMRemarkStringRef, EntryGetFunctionName, Entry, entry, &it->function)
ACCESSOR(LLVMRemarkDebugLocRef, EntryGetDebugLoc, Entry, entry, it->at.present ? &it->at : NULL)
ACCESSOR(uint64_t, EntryGetHotness, Entry, entry, it->hotness)
ACCESSOR(uint32_t, EntryGetNumArgs, Entry, entry, it->stated_count)
ACCESSOR(LLVMRemarkArgRef, EntryGetFirstArg, Entry, entry, it->count > 0 ? it->arguments : NULL)
ACCESSOR(LLVMRemarkStringRef, ArgGetKey, Arg, argument, &it->key)
ACCESSOR(LLVMRemarkStringRef, ArgGetValue, Arg, argument, &it->value)
ACCESSOR(LLVMRemarkDebugLocRef, ArgGetDebugLoc, Arg, argument, it->at.present ? &it->at : NULL)
ACCESSOR(LLVMRemarkStringRef, DebugLocGetSourceFilePath, DebugLoc, place, &it->file)
ACCESSOR(uint32_t, DebugLocGetSourceLine, DebugLoc, place, it->line)
ACCESSOR(uint32_t, DebugLocGetSourceColumn, DebugLoc, place, it->column)
ACCESSOR(const char *, StringGetData, String, string, it->data)
ACCESSOR(uint32_t, StringGetLen, String, string, it->size)

LLVMRemarkArgRef LLVMRemarkEntryGetNextArg(LLVMRemarkArgRef It, LLVMRemarkEntryRef Remark)
{
    struct entry *entry = (struct entry *)Remark;
    struct argument *next = (struct argument *)It + 1;
    return (LLVMRemarkArgRef)(next < entry->arguments + entry->count ? next : NULL);
}

void LLVMRemarkEntryDispose(LLVMRemarkEntryRef Remark)
{
    free(Remark);
}
