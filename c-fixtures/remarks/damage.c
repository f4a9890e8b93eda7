/* Parses every damaged form of a source, each ending at a guard page.
 *   damage  "cuts": every proper prefix. "flips": each byte in turn with one bit changed */
#include "check.h"

#include "bytes.h"

enum { MOST_REMARKS = 1000 };

struct tally {
    int64_t tried, refused, endless, unexplained;
    int64_t wrong_remarks; /* Means something only for a generated source. */
};

static void read_damaged(const struct source *damaged, struct tally *tally)
{
    const LLVMRemarkParserRef parser = source_open(damaged);
    size_t count = 0;
    bool is_wrong = false;
    for (remark_entry entry; count < MOST_REMARKS && (entry = LLVMRemarkParserGetNext(parser)) != NULL; count++) {
        const struct remark seen = reader_view(entry);
        /* The digest reads every byte, so a string that runs off the buffer faults. */
        const uint64_t digest = remark_digest(&seen);
        is_wrong |= count >= damaged->truth.count || digest != remark_digest(&damaged->truth.items[count]);
        free(seen.arguments);
        reader_release(entry);
    }
    const bool refused = LLVMRemarkParserHasError(parser);
    const char *message = LLVMRemarkParserGetErrorMessage(parser);
    tally->tried++;
    tally->refused += refused;
    tally->endless += count == MOST_REMARKS;
    tally->unexplained += refused && (message == NULL || message[0] == '\0');
    tally->wrong_remarks += is_wrong;
    reader_close(parser);
}

int main(int argc, char **argv)
{
    static struct source whole;
    fx_begin(argc, argv);
    reader_begin();
    whole = source_load(1);
    const bool cuts = fx_param_is("damage", "cuts");
    char *block = fx_guarded(whole.size + terminator_size());
    memset(block + whole.size, 0, terminator_size());
    struct tally tally = {0};
    for (size_t at = cuts ? 1 : 0; at < whole.size; at++) {
        struct source damaged = whole;
        damaged.size = cuts ? at : whole.size;
        char *start = block + whole.size - damaged.size;
        damaged.data = memcpy(start, whole.data, damaged.size);
        if (!cuts) {
            start[at] ^= (char)(1 << at % 7);
        }
        read_damaged(&damaged, &tally);
    }
    FX_INT("tried", tally.tried);
    FX_INT("refused", tally.refused);
    FX_INT("endless", tally.endless);
    FX_INT("errors_without_message", tally.unexplained);
    if (can.every_field) FX_INT("wrong_remarks", tally.wrong_remarks);
    return fx_end();
}
