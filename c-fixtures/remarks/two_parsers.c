/* Runs a failing parser beside others, to show whether error state or messages are shared. */
#include "source.h"

#include "fixture.h"

static const char valid[] = "--- !Passed\nPass: inline\nName: Inlined\nFunction: main\n...\n";
static const char other_mistake[] = "\n\n--- !Passed\nPass: inline\nName: Inlined\nFunction: main\nHotness: warm\n...\n";

static LLVMRemarkParserRef open_yaml(const char *text, size_t size)
{
    return reader_open(FORMAT_YAML, guarded_copy(text, size), size);
}

static int drain(LLVMRemarkParserRef parser)
{
    int count = 0;
    for (remark_entry entry; count < 100 && (entry = LLVMRemarkParserGetNext(parser)) != NULL; count++) {
        reader_release(entry);
    }
    return count;
}

static void observe_bystander(LLVMRemarkParserRef parser)
{
    FX_RECORD("bystanders");
    FX_INT("count", drain(parser));
    FX_BOOL("has_error", LLVMRemarkParserHasError(parser));
    const char *message = LLVMRemarkParserGetErrorMessage(parser);
    FX_BOOL("has_message", message != NULL && message[0] != '\0');
    fx_close_record();
    reader_close(parser);
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    reader_begin();
    const struct source source = source_load(1);
    const LLVMRemarkParserRef older = open_yaml(valid, sizeof valid - 1);
    const LLVMRemarkParserRef failing = source_open(&source);
    drain(failing);
    const char *message = LLVMRemarkParserGetErrorMessage(failing);
    FX_STRING("message", message);

    FX_LIST("bystanders");
    observe_bystander(older);
    observe_bystander(open_yaml(valid, sizeof valid - 1));
    observe_bystander(open_yaml(other_mistake, sizeof other_mistake - 1));

    FX_STRING("held_message", message);
    FX_STRING("later_message", LLVMRemarkParserGetErrorMessage(failing));
    FX_BOOL("still_failed", LLVMRemarkParserHasError(failing));
    reader_close(failing);
    /* This one may be given the memory of the failed parser. */
    observe_bystander(open_yaml(valid, sizeof valid - 1));
    return fx_end();
}
