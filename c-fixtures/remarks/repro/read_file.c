/* For a reproducer of a difference in a user's file: what the dump reads, as ordinary observations. */
#include "remarks/observe.h"

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    fx_buffer_observations();
    reader_begin();
    size_t size;
    const void *input = fx_input(&size);
    const LLVMRemarkParserRef parser = reader_open(format_of(input, size), input, size);
    FX_LIST("remark");
    for (remark_entry entry; (entry = LLVMRemarkParserGetNext(parser)) != NULL;) {
        FX_RECORD("remark");
        observe_entry(entry);
        fx_close_record();
        reader_release(entry);
    }
    FX_BOOL("has_error", LLVMRemarkParserHasError(parser));
    reader_close(parser);
    return fx_end();
}
