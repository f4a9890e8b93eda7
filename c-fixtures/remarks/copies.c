/* Counts the strings of a source's remarks that do not point into its buffer. */
#include "source.h"

#include "fixture.h"

#include <stdlib.h>

enum { MOST_REMARKS = 1000 };

static int is_copy(struct text text, const struct source *source)
{
    return text.size > 0 && (uintptr_t)text.data - (uintptr_t)source->data >= source->size;
}

static int copies_in(const struct remark *remark, const struct source *source)
{
    int copies = is_copy(remark->pass, source) + is_copy(remark->name, source) + is_copy(remark->function, source) +
                 is_copy(remark->location.file, source);
    for (size_t i = 0; i < remark->argument_count; i++) {
        const struct argument *argument = &remark->arguments[i];
        copies += is_copy(argument->key, source) + is_copy(argument->value, source) +
                  is_copy(argument->location.file, source);
    }
    return copies;
}

int main(int argc, char **argv)
{
    static struct source source;
    fx_begin(argc, argv);
    reader_begin();
    source = source_load(1);
    const LLVMRemarkParserRef parser = source_open(&source);
    int count = 0, copies = 0;
    for (remark_entry entry; count < MOST_REMARKS && (entry = LLVMRemarkParserGetNext(parser)) != NULL; count++) {
        const struct remark remark = reader_view(entry);
        copies += copies_in(&remark, &source);
        free(remark.arguments);
        reader_release(entry);
    }
    reader_close(parser);
    FX_INT("count", count);
    FX_INT("copies", copies);
    return fx_end();
}
