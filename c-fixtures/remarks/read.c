/* Reads a source up to the first NULL and reports every field.
 *   keep_calling  then asks for more
 *   hold_message  and afterwards reads the first message again, through the pointer that it was given */
#include "observe.h"
#include "source.h"

#include <string.h>

/* No case has this many remarks, so a parser that never ends is cut off here. */
enum { MOST_REMARKS = 200, LATER_CALLS = 6 };

/* A message without its terminator runs on into poison or pointers, which are rarely UTF-8. */
static bool is_text(const char *message)
{
    unsigned char before = ' ';
    for (const unsigned char *next = (const unsigned char *)message; *next != '\0'; before = *next++) {
        const bool is_stray = (*next & 0xC0) == 0x80 && before < 0x80;
        if (is_stray || (*next < ' ' && strchr("\t\n\r\x1b", *next) == NULL)) {
            return false;
        }
    }
    return true;
}

static void read_to_first_null(LLVMRemarkParserRef parser)
{
    bool flagged_early = can.error_flag && LLVMRemarkParserHasError(parser);
    bool message_early = can.message && LLVMRemarkParserGetErrorMessage(parser) != NULL;
    int count = 0;
    FX_LIST("remarks");
    for (remark_entry entry; count < MOST_REMARKS && (entry = LLVMRemarkParserGetNext(parser)) != NULL; count++) {
        flagged_early |= can.error_flag && LLVMRemarkParserHasError(parser);
        message_early |= can.message && LLVMRemarkParserGetErrorMessage(parser) != NULL;
        FX_RECORD("remarks");
        observe_entry(entry);
        fx_close_record();
        reader_release(entry);
    }
    FX_INT("count", count);
    FX_BOOL("gave_remarks", count > 0);
    if (can.error_flag) FX_BOOL("flagged_early", flagged_early);
    if (can.message) FX_BOOL("message_early", message_early);
}

static void keep_calling(LLVMRemarkParserRef parser, const char *held_message)
{
    FX_LIST("later_remarks");
    FX_LIST("later_flags");
    for (int i = 0; i < LATER_CALLS; i++) {
        const remark_entry entry = LLVMRemarkParserGetNext(parser);
        if (entry != NULL) {
            FX_RECORD("later_remarks");
            observe_entry(entry);
            fx_close_record();
            reader_release(entry);
        }
        if (can.error_flag) FX_INT("later_flags", LLVMRemarkParserHasError(parser));
    }
    if (can.message) {
        if (fx_param_or("hold_message", false)) FX_STRING("held_message", held_message);
        FX_STRING("later_message", LLVMRemarkParserGetErrorMessage(parser));
    }
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    reader_begin();
    static struct source source;
    source = source_load(1);
    fx_given(source.data, source.size);
    const LLVMRemarkParserRef parser = source_open(&source);
    FX_INT("api_version", REMARKS_API_VERSION);
    FX_BOOL("created", parser != NULL);
    if (parser == NULL) {
        return fx_end();
    }
    read_to_first_null(parser);
    if (can.error_flag) FX_BOOL("has_error", LLVMRemarkParserHasError(parser));
    const char *message = can.message ? LLVMRemarkParserGetErrorMessage(parser) : NULL;
    if (can.message) {
        FX_STRING("message", message);
        FX_BOOL("has_message", message != NULL && message[0] != '\0');
        FX_BOOL("message_is_text", message != NULL && is_text(message));
    }
    if (can.error_flag) FX_INT("error_flag", LLVMRemarkParserHasError(parser));
    if (fx_param_or("keep_calling", false)) {
        keep_calling(parser, message);
    }
    reader_close(parser);
    return fx_end();
}
