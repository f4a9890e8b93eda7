/* Writes every remark of a user's file as a record, for `tickproof run --input`. */
#include "dump.h"

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    reader_begin();
    size_t size;
    const void *input = fx_input(&size);
    const LLVMRemarkParserRef parser = reader_open(format_of(input, size), input, size);
    FX_LIST("remark");
    fx_pack_begin(FIELD_NAMES);
    for (remark_entry entry; (entry = LLVMRemarkParserGetNext(parser)) != NULL;) {
        fx_pack_record(FIELD_REMARK);
        pack_entry(entry);
        fx_pack_close();
        reader_release(entry);
    }
    fx_pack_end();
    const bool has_error = LLVMRemarkParserHasError(parser);
    FX_BOOL("has_error", has_error);
    if (has_error) {
        const char *message = can.message ? LLVMRemarkParserGetErrorMessage(parser) : NULL;
        FX_STRING("message", message == NULL ? "an error with no message" : message);
    }
    reader_close(parser);
    return fx_end();
}
