/* Measures the heap over many rounds of creating, reading and disposing.
 *   calls          how often GetNext is called (default: until it gives NULL)
 *   each_document  every YAML document gets a parser of its own */
#include "source.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fixture.h"

/* A cache fills and then stops growing, while a leak shows in every window. */
enum { WINDOWS = 8 };

static void read_and_dispose(const struct source *source)
{
    const LLVMRemarkParserRef parser = source_open(source);
    const int64_t calls = fx_param_or("calls", 100);
    for (int64_t call = 0; call < calls; call++) {
        const remark_entry entry = LLVMRemarkParserGetNext(parser);
        if (entry != NULL) {
            free(reader_view(entry).arguments);
            reader_release(entry);
            continue;
        }
        if (can.error_flag && LLVMRemarkParserHasError(parser) && can.message) {
            LLVMRemarkParserGetErrorMessage(parser);
        }
        if (!fx_has_param("calls")) {
            break;
        }
    }
    LLVMRemarkParserDispose(parser);
}

static void one_round(const struct source *source)
{
    struct source rest = *source;
    const bool splits = fx_param_or("each_document", false);
    for (size_t at = 1; splits && at + 3 < source->size; at++) {
        if (memcmp(source->data + at, "---", 3) == 0) {
            rest.size = (size_t)(source->data + at - rest.data);
            read_and_dispose(&rest);
            rest.data = source->data + at;
            rest.size = source->size - at;
        }
    }
    read_and_dispose(&rest);
}

static int lowest_free_descriptor(void)
{
    const int descriptor = open("descriptor-probe", O_WRONLY | O_CREAT, 0600);
    if (descriptor >= 0) {
        close(descriptor);
    }
    return descriptor;
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    reader_begin();
    static struct source source;
    source = source_load(1);
    const int64_t rounds = fx_param("rounds");
    int64_t least_growth = INT64_MAX;
    one_round(&source);
    const int descriptor = lowest_free_descriptor();
    for (int window = 0; window < WINDOWS && least_growth > 0; window++) {
        const int64_t before = fx_heap_bytes();
        for (int64_t round = 0; round < rounds; round++) {
            one_round(&source);
        }
        const int64_t growth = fx_heap_bytes() - before;
        least_growth = growth < least_growth ? growth : least_growth;
    }
    if (can.dispose_entry) FX_INT("leaked_bytes_per_round", least_growth / rounds);
    FX_BOOL("left_files_open", lowest_free_descriptor() != descriptor);
    return fx_end();
}
