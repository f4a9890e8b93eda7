/* Reads a source while each of the library's allocations ends at a guard page and faults once it is freed. */
#include "source.h"

#include <string.h>

#include "guarded_heap.h"

enum { MOST_REMARKS = 200 };

static volatile uint64_t sink;

int main(int argc, char **argv)
{
    static struct source source;
    fx_begin(argc, argv);
    reader_begin();
    source = source_load(1);
    fx_given(source.data, source.size);
    fx_guard_heap();
    const LLVMRemarkParserRef parser = source_open(&source);
    int count = 0;
    for (remark_entry entry; count < MOST_REMARKS && (entry = LLVMRemarkParserGetNext(parser)) != NULL; count++) {
        const struct remark seen = reader_view(entry);
        sink = remark_digest(&seen);
        free(seen.arguments);
        reader_release(entry);
    }
    const char *message = can.message ? LLVMRemarkParserGetErrorMessage(parser) : NULL;
    sink = message == NULL ? 0 : strlen(message);
    reader_close(parser);
    FX_INT("count", count);
    return fx_end();
}
