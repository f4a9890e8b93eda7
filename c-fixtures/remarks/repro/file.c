/* For a reproducer of read_file.c: a user's file as it is. */
#include "given.h"

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    struct source source = {0};
    source.data = fx_input(&source.size);
    const bool is_bitstream = REMARKS_API_VERSION > 0 && source.size >= 4 && memcmp(source.data, "RMRK", 4) == 0;
    source.format = is_bitstream ? FORMAT_BITSTREAM : FORMAT_YAML;
    observe_source(&source, 0);
    return fx_end();
}
