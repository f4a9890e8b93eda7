/* Counts the library's allocations while it reads a source, from the second remark on. */
#include "source.h"

#include "guarded_heap.h"

enum { MOST_REMARKS = 1000 };

int main(int argc, char **argv)
{
    static struct source source;
    fx_begin(argc, argv);
    reader_begin();
    source = source_load(1);
    const LLVMRemarkParserRef parser = source_open(&source);
    int count = 0;
    size_t after_the_first = 0;
    for (remark_entry entry; count < MOST_REMARKS && (entry = LLVMRemarkParserGetNext(parser)) != NULL; count++) {
        reader_release(entry);
        after_the_first = count == 0 ? fx_allocations() : after_the_first;
    }
    const size_t allocations = count == 0 ? 0 : fx_allocations() - after_the_first;
    reader_close(parser);
    FX_INT("count", count);
    FX_INT("allocations", allocations);
    return fx_end();
}
