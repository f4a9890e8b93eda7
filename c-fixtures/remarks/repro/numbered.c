/* For numbered.toml: if the case reads bitstream, the program's remarks as two containers. */
#include "given.h"

#include <stdio.h>

#if defined(FX_API_REMARKS_V1)
#include "remarks-v1/container.h"

enum { REMARKS = 2, ARGUMENTS = 2, ROOM = 16 };

static struct text as_text(const char *string)
{
    return (struct text){string, strlen(string)};
}

static void observe_container(unsigned first)
{
    struct remark remarks[REMARKS];
    struct argument arguments[REMARKS][ARGUMENTS];
    char functions[REMARKS][ROOM], values[REMARKS][ARGUMENTS][ROOM];
    for (unsigned i = 0, number = first; i < REMARKS; i++, number++) {
        for (unsigned at = 0; at < ARGUMENTS; at++) {
            snprintf(values[i][at], ROOM, "it is %u", number + at);
            arguments[i][at] = (struct argument){as_text("Cost"), as_text(values[i][at]), {0}};
        }
        snprintf(functions[i], ROOM, "f%u", number);
        remarks[i] = (struct remark){remark_tag(LLVMRemarkTypeMissed), as_text("inline"), as_text("Big"), as_text(functions[i]),
                                     {true, as_text("a.c"), number, 1}, number + 1234567, ARGUMENTS, ARGUMENTS, arguments[i]};
    }
    struct bytes content = {0};
    write_container(&content, &(struct remarks){.count = REMARKS, .items = remarks});
    FX_RECORD("containers");
    observe_source(&(struct source){.format = FORMAT_BITSTREAM, .data = content.data, .size = content.size}, 0);
    fx_close_record();
    free(content.data);
}
#endif

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    FX_BOOL("is_bitstream", fx_has_param("container"));
#if defined(FX_API_REMARKS_V1)
    FX_LIST("containers");
    for (unsigned i = 0; fx_has_param("container") && i < (fx_has_param("keep") || fx_has_param("named_file") ? 1 : 2); i++) {
        observe_container(i * REMARKS);
    }
#endif
    return fx_end();
}
