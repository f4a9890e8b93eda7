/* Converts between the structs of API version 0 and the entry of common/remarks/entry.h. */

static struct string take_string(LLVMRemarkStringRef string)
{
    return (struct string){string.Str, string.Len};
}

static struct place take_place(LLVMRemarkDebugLoc at)
{
    return (struct place){at.SourceFile.Str != NULL, take_string(at.SourceFile), at.SourceLineNumber, at.SourceColumnNumber};
}

static struct entry *take(entry_ref real)
{
    struct entry *entry = new_entry(real->NumArgs);
    entry->tag = take_string(real->RemarkType);
    entry->pass = take_string(real->PassName);
    entry->name = take_string(real->RemarkName);
    entry->function = take_string(real->FunctionName);
    entry->at = take_place(real->DebugLoc);
    entry->hotness = real->Hotness;
    for (size_t i = 0; i < entry->count; i++) {
        const LLVMRemarkArg *next = &real->Args[i];
        entry->arguments[i] = (struct argument){take_string(next->Key), take_string(next->Value), take_place(next->DebugLoc)};
    }
    return entry;
}

static LLVMRemarkStringRef offer_string(struct string string)
{
    return (LLVMRemarkStringRef){string.data, string.size};
}

static LLVMRemarkDebugLoc offer_place(struct place at)
{
    at = at.present ? at : (struct place){.file = {"", 0}};
    return (LLVMRemarkDebugLoc){offer_string(at.file), (uint32_t)at.line, (uint32_t)at.column};
}

/* Unlike the reference, it gives each entry a new address, an absent file an empty string and absent arguments NULL. */
static entry_ref offer(struct parser *parser, struct entry *entry)
{
    const uint32_t count = (uint32_t)(entry->count < entry->stated_count ? entry->count : entry->stated_count);
    LLVMRemarkArg *arguments = count == 0 ? NULL : parser_memory(parser, count * sizeof *arguments);
    for (size_t i = 0; i < count; i++) {
        const struct argument *next = &entry->arguments[i];
        arguments[i] = (LLVMRemarkArg){offer_string(next->key), offer_string(next->value), offer_place(next->at)};
    }
    LLVMRemarkEntry *offered = parser_memory(parser, sizeof *offered);
    *offered = (LLVMRemarkEntry){
        offer_string(entry->tag), offer_string(entry->pass), offer_string(entry->name), offer_string(entry->function),
        offer_place(entry->at),   (uint32_t)entry->hotness,  count,                     arguments,
    };
    free(entry);
    return offered;
}
