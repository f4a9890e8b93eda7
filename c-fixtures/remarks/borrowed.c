/* Lends the parser whole pages that the caller may write, as a mapped file or a large allocation has them,
 * and looks at them again once the parser is gone. */
#include "source.h"

#include <string.h>

#include "fixture.h"

/* A multiple of every page size in use. */
enum { PAGES_SIZE = 128 << 10, LINE_SIZE = 64 };

static void fill(char *pages, const struct source *source)
{
    memset(pages, '#', PAGES_SIZE);
    for (size_t end = LINE_SIZE - 1; end < PAGES_SIZE; end += LINE_SIZE) {
        pages[end] = '\n';
    }
    pages[PAGES_SIZE - source->size - 1] = '\n';
    memcpy(pages + PAGES_SIZE - source->size, source->data, source->size);
}

int main(int argc, char **argv)
{
    static struct source source;
    static char expected[PAGES_SIZE];
    fx_begin(argc, argv);
    reader_begin();
    source = source_load(1);
    /* Twice as many, so that a library which is known to want a terminator has one. */
    char *pages = memset(fx_guarded(2 * PAGES_SIZE), 0, 2 * PAGES_SIZE);
    fill(pages, &source);
    fill(expected, &source);

    const LLVMRemarkParserRef parser = reader_open(FORMAT_YAML, pages, PAGES_SIZE);
    const int64_t wanted = fx_param_or("calls", 0);
    int64_t count = 0;
    for (remark_entry entry; count < wanted && (entry = LLVMRemarkParserGetNext(parser)) != NULL; count++) {
        reader_release(entry);
    }
    reader_close(parser);
    FX_INT("count", count);
    FX_BOOL("is_unchanged", memcmp(pages, expected, PAGES_SIZE) == 0);
    /* This faults if the library left the pages read-only. */
    fx_poison(pages, PAGES_SIZE);
    return fx_end();
}
