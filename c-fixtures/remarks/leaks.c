/* Measures the heap over many rounds of creating, reading and disposing.
 *   calls  how often a round calls GetNext (default: until it gives NULL) */
#include "source.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "fixture.h"

/* A cache fills and then stops growing, while a leak shows in every window. */
enum { WINDOWS = 8 };

static bool failed;
static int64_t remarks_read;

static void one_round(const struct source *source, int64_t calls, bool past_errors)
{
    const LLVMRemarkParserRef parser = source_open(source);
    remarks_read = 0;
    for (int64_t call = 0; call < calls; call++) {
        const remark_entry entry = LLVMRemarkParserGetNext(parser);
        if (entry != NULL) {
            free(reader_view(entry).arguments);
            reader_release(entry);
            remarks_read++;
            continue;
        }
        failed = LLVMRemarkParserHasError(parser);
        if (can.message) {
            LLVMRemarkParserGetErrorMessage(parser);
        }
        if (!past_errors) {
            break;
        }
    }
    LLVMRemarkParserDispose(parser);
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
    const int64_t rounds = fx_param("rounds"), calls = fx_param_or("calls", 100);
    int64_t least_growth = INT64_MAX;
    one_round(&source, calls, fx_has_param("calls"));
    const int descriptor = lowest_free_descriptor();
    for (int window = 0; window < WINDOWS && least_growth > 0; window++) {
        const int64_t before = fx_heap_bytes();
        for (int64_t round = 0; round < rounds; round++) {
            one_round(&source, calls, fx_has_param("calls"));
        }
        const int64_t growth = fx_heap_bytes() - before;
        least_growth = growth < least_growth ? growth : least_growth;
    }
    if (can.dispose_entry) FX_INT("leaked_bytes_per_round", least_growth / rounds);
    FX_BOOL("left_files_open", lowest_free_descriptor() != descriptor);
    FX_BOOL("has_error", failed);
    FX_INT("count", remarks_read);
    return fx_end();
}
