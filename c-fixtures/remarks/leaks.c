/* Keeps a ledger over many rounds of creating, reading and disposing.
 *   calls          how often GetNext is called (default: until it gives NULL)
 *   each_document  every YAML document gets a parser of its own */
#include "source.h"

#include <stdlib.h>
#include <string.h>

#include "ledger/leaks.h"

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

static void one_round(void *whole)
{
    const struct source *source = whole;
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

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    reader_begin();
    static struct source source;
    source = source_load(1);
    if (can.dispose_entry) {
        const fx_growth growth = fx_observe_leaks(one_round, &source, fx_param("rounds"), 0);
        FX_INT("leaked_bytes_per_round", growth.heap_bytes / fx_param("rounds"));
        FX_BOOL("left_files_open", growth.descriptors > 0);
    }
    return fx_end();
}
