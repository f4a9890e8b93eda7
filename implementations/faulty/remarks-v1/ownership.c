/* Entries, handles and bytes that do not last as long as they should. */
#include "../common/remarks/wrapper.h"

enum { MOST_KEPT = 1 << 16 };

static void *kept[MOST_KEPT];
static size_t kept_count;
static LLVMRemarkStringRef string_slot;
static LLVMRemarkArgRef cursor;
static LLVMRemarkEntryRef walked;
static struct parser *last_parser;

static bool parser_owns_entries(void)
{
    return IS("entry_ring") || IS("entries_die_with_the_parser");
}

static void free_copies(void)
{
    while (kept_count > 0) {
        free(kept[--kept_count]);
    }
}

static entry_ref next(struct parser *parser)
{
    if (IS("decoded_bytes_die_at_the_next_call")) {
        free_copies();
    } else if (IS("entry_ring") && kept_count >= (size_t)amount) {
        real_release(kept[(kept_count - (size_t)amount) % MOST_KEPT]);
    }
    const entry_ref entry = real_next(parser);
    last_parser = parser;
    if (parser_owns_entries()) {
        kept[kept_count++ % MOST_KEPT] = entry;
    }
    return entry;
}

static void dispose(struct parser *parser)
{
    while (IS("entries_die_with_the_parser") && kept_count > 0) {
        real_release(kept[--kept_count]);
    }
    real_dispose(parser);
}

static const struct hooks hooks = {.next = next, .dispose = dispose};

void LLVMRemarkEntryDispose(LLVMRemarkEntryRef Remark)
{
    if (IS("bytes_die_with_their_entry")) {
        free_copies();
    }
    if (IS("entry_reports_to_its_freed_parser")) {
        (void)*(volatile uintptr_t *)&last_parser->note;
    }
    const bool leaks = IS("entry_leaks") && KNOWN(LLVMRemarkEntryGetNumArgs)(Remark) >= amount;
    if (!parser_owns_entries() && !leaks) {
        real_release(Remark);
    }
}

LLVMRemarkStringRef LLVMRemarkArgGetValue(LLVMRemarkArgRef Arg)
{
    string_slot = KNOWN(LLVMRemarkArgGetValue)(Arg);
    return IS("string_handle_is_static") ? (LLVMRemarkStringRef)&string_slot : string_slot;
}

static LLVMRemarkStringRef real_string(LLVMRemarkStringRef string)
{
    return string == (LLVMRemarkStringRef)&string_slot ? string_slot : string;
}

uint32_t LLVMRemarkStringGetLen(LLVMRemarkStringRef String)
{
    return KNOWN(LLVMRemarkStringGetLen)(real_string(String));
}

const char *LLVMRemarkStringGetData(LLVMRemarkStringRef String)
{
    const char *data = KNOWN(LLVMRemarkStringGetData)(real_string(String));
    const size_t size = LLVMRemarkStringGetLen(String);
    const bool was_decoded = memchr(data, '\n', size) != NULL;
    if (kept_count < MOST_KEPT && (IS("bytes_die_with_their_entry") || (IS("decoded_bytes_die_at_the_next_call") && was_decoded))) {
        return kept[kept_count++] = memcpy(malloc(size + 1), data, size);
    }
    return data;
}

LLVMRemarkArgRef LLVMRemarkEntryGetFirstArg(LLVMRemarkEntryRef Remark)
{
    const bool is_spent = IS("arguments_can_be_walked_once") && walked == Remark;
    walked = Remark;
    return cursor = is_spent ? NULL : KNOWN(LLVMRemarkEntryGetFirstArg)(Remark);
}

LLVMRemarkArgRef LLVMRemarkEntryGetNextArg(LLVMRemarkArgRef It, LLVMRemarkEntryRef Remark)
{
    const bool uses_cursor = IS("next_argument_follows_a_cursor") && walked == Remark;
    return cursor = KNOWN(LLVMRemarkEntryGetNextArg)(uses_cursor ? cursor : It, Remark);
}
