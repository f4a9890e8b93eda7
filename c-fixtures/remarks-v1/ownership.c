/* Keeps entries, handles or bytes for as long as the API allows, and counts those that changed meanwhile.
 * Each is compared with its own first reading, so how the library decodes strings plays no part. */
#include "remarks/source.h"

#include "guarded_heap.h"
#include "remarks/bytes.h"

enum { MOST_REMARKS = 5000, MOST_ARGUMENTS = 64 };

static struct held {
    LLVMRemarkEntryRef entry;
    struct remark view;
    uint64_t digest;
} held[MOST_REMARKS];
static size_t count;
static int64_t changed;

static void check_bytes(const struct held *one)
{
    changed += remark_digest(&one->view) != one->digest;
}

static void check_entry(const struct held *one)
{
    const struct remark again = reader_view(one->entry);
    changed += remark_digest(&again) != one->digest;
    check_bytes(one);
    free(again.arguments);
}

static void check_entry_and_dispose(const struct held *one)
{
    check_entry(one);
    LLVMRemarkEntryDispose(one->entry);
}

static void read_all(LLVMRemarkParserRef parser, bool dispose_at_once)
{
    for (LLVMRemarkEntryRef entry; count < MOST_REMARKS && (entry = LLVMRemarkParserGetNext(parser)) != NULL; count++) {
        held[count].entry = entry;
        held[count].view = reader_view(entry);
        held[count].digest = remark_digest(&held[count].view);
        check_entry(&held[count]);
        if (dispose_at_once) {
            LLVMRemarkEntryDispose(entry);
        }
    }
}

/* Odd entries go first and backwards, so disposal follows neither order of creation. */
static void keep_entries(void)
{
    for (size_t i = count; i-- > 0;) {
        if (i % 2 == 1) {
            check_entry_and_dispose(&held[i]);
        }
    }
    for (size_t i = 0; i < count; i += 2) {
        check_entry_and_dispose(&held[i]);
    }
}

static void check_string(LLVMRemarkStringRef string, struct text first)
{
    changed += !text_equal((struct text){LLVMRemarkStringGetData(string), LLVMRemarkStringGetLen(string)}, first);
}

struct location_handles {
    LLVMRemarkDebugLocRef location;
    LLVMRemarkStringRef file;
};

static struct location_handles take_location(LLVMRemarkDebugLocRef location)
{
    return (struct location_handles){location, location == NULL ? NULL : LLVMRemarkDebugLocGetSourceFilePath(location)};
}

static void check_location(struct location_handles handles, const struct location *first)
{
    changed += (handles.location != NULL) != first->present;
    if (handles.location != NULL) {
        check_string(handles.file, first->file);
        changed += LLVMRemarkDebugLocGetSourceLine(handles.location) != first->line;
        changed += LLVMRemarkDebugLocGetSourceColumn(handles.location) != first->column;
    }
}

struct handles {
    LLVMRemarkStringRef pass, name, function;
    struct location_handles at;
    size_t count;
    struct {
        LLVMRemarkArgRef argument;
        LLVMRemarkStringRef key, value;
        struct location_handles at;
    } arguments[MOST_ARGUMENTS];
};

static void take_handles(LLVMRemarkEntryRef entry, struct handles *handles)
{
    handles->pass = LLVMRemarkEntryGetPassName(entry);
    handles->name = LLVMRemarkEntryGetRemarkName(entry);
    handles->function = LLVMRemarkEntryGetFunctionName(entry);
    handles->at = take_location(LLVMRemarkEntryGetDebugLoc(entry));
    for (LLVMRemarkArgRef next = LLVMRemarkEntryGetFirstArg(entry); next != NULL && handles->count < MOST_ARGUMENTS;
         next = LLVMRemarkEntryGetNextArg(next, entry)) {
        const size_t i = handles->count++;
        handles->arguments[i].argument = next;
        handles->arguments[i].key = LLVMRemarkArgGetKey(next);
        handles->arguments[i].value = LLVMRemarkArgGetValue(next);
        handles->arguments[i].at = take_location(LLVMRemarkArgGetDebugLoc(next));
    }
}

static void check_handles(const struct handles *handles, const struct remark *first)
{
    check_string(handles->pass, first->pass);
    check_string(handles->name, first->name);
    check_string(handles->function, first->function);
    check_location(handles->at, &first->location);
    changed += handles->count != first->argument_count;
    for (size_t i = 0; i < handles->count && i < first->argument_count; i++) {
        check_string(handles->arguments[i].key, first->arguments[i].key);
        check_string(handles->arguments[i].value, first->arguments[i].value);
        check_location(handles->arguments[i].at, &first->arguments[i].location);
        check_string(LLVMRemarkArgGetValue(handles->arguments[i].argument), first->arguments[i].value);
    }
}

/* Steps once from each argument, last to first, which a cursor hidden in the entry cannot follow. */
static void check_positions(const struct handles *handles, const struct held *one)
{
    for (size_t i = handles->count; i-- > 0;) {
        const LLVMRemarkArgRef next = LLVMRemarkEntryGetNextArg(handles->arguments[i].argument, one->entry);
        const bool has_next = i + 1 < one->view.argument_count;
        changed += (next != NULL) != has_next;
        if (next != NULL && has_next) {
            check_string(LLVMRemarkArgGetValue(next), one->view.arguments[i + 1].value);
        }
    }
}

/* Takes every handle of every entry before it uses any. */
static void keep_handles(bool as_positions)
{
    struct handles *handles = zeroed(count, sizeof *handles);
    for (size_t i = 0; i < count; i++) {
        take_handles(held[i].entry, &handles[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (as_positions) {
            check_positions(&handles[i], &held[i]);
        } else {
            check_handles(&handles[i], &held[i].view);
        }
        LLVMRemarkEntryDispose(held[i].entry);
    }
    free(handles);
}

/* The strings and the buffer are gone by now. The rest of an entry is not. */
static void outlive_parser(const struct source *source)
{
    fx_guarded_revoke((void *)source->data, source->size + terminator_size());
    for (size_t i = 0; i < count; i++) {
        changed += can.hotness && LLVMRemarkEntryGetHotness(held[i].entry) != held[i].view.hotness;
        changed += can.stated_arguments && LLVMRemarkEntryGetNumArgs(held[i].entry) != held[i].view.stated_arguments;
        LLVMRemarkEntryDispose(held[i].entry);
    }
}

int main(int argc, char **argv)
{
    static struct source source;
    fx_begin(argc, argv);
    reader_begin();
    source = source_load(1);
    if (fx_has_param("guards_heap")) {
        fx_guard_heap();
    }
    const LLVMRemarkParserRef parser = source_open(&source);
    read_all(parser, fx_param_is("keep", "bytes"));
    if (can.error_flag) FX_BOOL("has_error", LLVMRemarkParserHasError(parser));
    if (fx_param_is("keep", "entries")) {
        keep_entries();
    } else if (fx_param_is("keep", "handles") || fx_param_is("keep", "positions")) {
        keep_handles(fx_param_is("keep", "positions"));
    } else if (fx_param_is("keep", "bytes")) {
        for (size_t i = 0; i < count; i++) {
            check_bytes(&held[i]);
        }
    } else if (!fx_param_is("keep", "entries_past_parser")) {
        fx_broken("unknown thing to keep", fx_param_text("keep"));
    }
    LLVMRemarkParserDispose(parser);
    if (fx_param_is("keep", "entries_past_parser")) {
        outlive_parser(&source);
    }
    FX_INT("count", count);
    FX_INT("changed", changed);
    return fx_end();
}
