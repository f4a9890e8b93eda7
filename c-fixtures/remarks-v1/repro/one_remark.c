/* Writes the remark numbered `record` of a bitstream file as a container of its own, of the version `container`. */
#include "remarks/reader.h"

#include "remarks-v1/container.h"

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    reader_begin();
    size_t size;
    const void *input = fx_input(&size);
    const LLVMRemarkParserRef parser = reader_open(FORMAT_BITSTREAM, input, size);
    int64_t before = fx_param("record");
    for (remark_entry entry; before >= 0 && (entry = LLVMRemarkParserGetNext(parser)) != NULL; before--) {
        if (before == 0) {
            struct remark remark = reader_view(entry);
            struct bytes alone = {0};
            write_container(&alone, &(struct remarks){.count = 1, .items = &remark});
            FX_HEX("input", alone.data, alone.size);
            free(alone.data);
            free(remark.arguments);
        }
        reader_release(entry);
    }
    reader_close(parser);
    return fx_end();
}
