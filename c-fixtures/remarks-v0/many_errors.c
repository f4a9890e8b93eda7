/* Reads on past `mistakes` malformed remarks in one buffer, to the sound one that follows them. */
#include "remarks/source.h"

#include "remarks/bytes.h"

int main(int argc, char **argv)
{
    struct bytes text = {0};
    fx_begin(argc, argv);
    reader_begin();
    const int64_t mistakes = fx_param("mistakes");
    for (int64_t i = 0; i < mistakes; i++) {
        bytes_add_string(&text, "--- !Passed\nPass: a\nName: b\nFunction: c\nColour: red\n...\n");
    }
    bytes_add_string(&text, "--- !Passed\nPass: a\nName: Last\nFunction: c\n...\n");
    const LLVMRemarkParserRef parser = reader_open(FORMAT_YAML, guarded_copy(text.data, text.size), text.size);
    free(text.data);
    int64_t nulls = 0, unflagged = 0;
    remark_entry entry = NULL;
    while (nulls <= mistakes && (entry = LLVMRemarkParserGetNext(parser)) == NULL) {
        const char *message = LLVMRemarkParserGetErrorMessage(parser);
        unflagged += LLVMRemarkParserHasError(parser) != 1 || message == NULL || message[0] == '\0';
        nulls++;
    }
    FX_INT("errors_without_flag_or_message", unflagged);
    if (entry != NULL) {
        FX_TEXT("last_name", entry->RemarkName.Str, entry->RemarkName.Len);
    } else {
        FX_NONE("last_name");
    }
    reader_close(parser);
    return fx_end();
}
