/* Reads every field of every remark in a file through the handle API.
 *
 * usage: driver yaml|bitstream FILE ROUNDS
 * prints: least CPU seconds of a round, remarks, arguments, peak KiB beyond the input, digest of all fields
 *
 * -DMODE chooses what is timed: EVERY_FIELD is all of it, ENTRIES_ONLY is the parser's share, and FIELDS_ONLY is
 * what would be left if parsing took no time.
 */
#include <llvm-c/Remarks.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum { EVERY_FIELD, ENTRIES_ONLY, FIELDS_ONLY };
#ifndef MODE
#define MODE EVERY_FIELD
#endif

/* Enough entries to hide the cost of reading the clock, and few enough to stay in the cache. */
enum { BATCH = 256 };

struct totals {
    uint64_t remarks, arguments, digest;
    clock_t field_ticks;
};

static uint64_t mix(uint64_t digest, uint64_t value)
{
    return (digest << 23 | digest >> 41) + value * UINT64_C(0x9e3779b97f4a7c15);
}

static uint64_t load(const char *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

/* Every byte counts, but a word at a time, so that the figures are the parser's more than this function's. */
static inline __attribute__((always_inline)) uint64_t mix_string(uint64_t digest, LLVMRemarkStringRef string)
{
    const char *bytes = LLVMRemarkStringGetData(string);
    const size_t length = LLVMRemarkStringGetLen(string);
    digest += length;
    if (length >= 8) {
        for (size_t at = 0; at + 8 < length; at += 8)
            digest = mix(digest, load(bytes + at, 8));
        return mix(digest, load(bytes + length - 8, 8));
    }
    if (length >= 4)
        return mix(digest, load(bytes, 4) << 32 | load(bytes + length - 4, 4));
    if (length >= 1)
        return mix(digest, load(bytes, 1) << 16 | load(bytes + length / 2, 1) << 8 | load(bytes + length - 1, 1));
    return mix(digest, 0);
}

static inline __attribute__((always_inline)) uint64_t mix_location(uint64_t digest, LLVMRemarkDebugLocRef location)
{
    if (location == NULL)
        return digest;
    digest = mix_string(digest, LLVMRemarkDebugLocGetSourceFilePath(location));
    digest = mix(digest, LLVMRemarkDebugLocGetSourceLine(location));
    return mix(digest, LLVMRemarkDebugLocGetSourceColumn(location));
}

static uint64_t mix_entry(uint64_t digest, LLVMRemarkEntryRef entry)
{
    digest = mix(digest, LLVMRemarkEntryGetType(entry));
    digest = mix_string(digest, LLVMRemarkEntryGetPassName(entry));
    digest = mix_string(digest, LLVMRemarkEntryGetRemarkName(entry));
    digest = mix_string(digest, LLVMRemarkEntryGetFunctionName(entry));
    digest = mix_location(digest, LLVMRemarkEntryGetDebugLoc(entry));
    digest = mix(digest, LLVMRemarkEntryGetHotness(entry));
    for (LLVMRemarkArgRef arg = LLVMRemarkEntryGetFirstArg(entry); arg; arg = LLVMRemarkEntryGetNextArg(arg, entry)) {
        digest = mix_string(digest, LLVMRemarkArgGetKey(arg));
        digest = mix_string(digest, LLVMRemarkArgGetValue(arg));
        digest = mix_location(digest, LLVMRemarkArgGetDebugLoc(arg));
    }
    return digest;
}

static void add_entry(struct totals *totals, LLVMRemarkEntryRef entry)
{
    totals->remarks++;
    totals->arguments += LLVMRemarkEntryGetNumArgs(entry);
    if (MODE != ENTRIES_ONLY)
        totals->digest = mix_entry(totals->digest, entry);
}

static void read_one_by_one(LLVMRemarkParserRef parser, struct totals *totals)
{
    LLVMRemarkEntryRef entry;
    while ((entry = LLVMRemarkParserGetNext(parser)) != NULL) {
        add_entry(totals, entry);
        LLVMRemarkEntryDispose(entry);
    }
}

static void read_in_batches(LLVMRemarkParserRef parser, struct totals *totals)
{
    LLVMRemarkEntryRef entries[BATCH];
    size_t count;
    do {
        count = 0;
        while (count < BATCH && (entries[count] = LLVMRemarkParserGetNext(parser)) != NULL)
            count++;
        const clock_t start = clock();
        for (size_t index = 0; index < count; index++)
            add_entry(totals, entries[index]);
        totals->field_ticks += clock() - start;
        for (size_t index = 0; index < count; index++)
            LLVMRemarkEntryDispose(entries[index]);
    } while (count == BATCH);
}

static struct totals read_remarks(LLVMRemarkParserRef parser)
{
    struct totals totals = {0};
    (MODE == FIELDS_ONLY ? read_in_batches : read_one_by_one)(parser, &totals);
    if (LLVMRemarkParserHasError(parser)) {
        fprintf(stderr, "%s\n", LLVMRemarkParserGetErrorMessage(parser));
        exit(1);
    }
    LLVMRemarkParserDispose(parser);
    return totals;
}

static char *read_file(const char *path, long *size)
{
    FILE *file = fopen(path, "rb");
    char *bytes = NULL;
    if (file == NULL || fseek(file, 0, SEEK_END) != 0 || (*size = ftell(file)) < 0 || fseek(file, 0, SEEK_SET) != 0 ||
        (bytes = malloc(*size + 1)) == NULL || fread(bytes, 1, *size, file) != (size_t)*size) {
        perror(path);
        exit(2);
    }
    fclose(file);
    return bytes;
}

int main(int argc, char **argv)
{
    if (argc != 4 || (strcmp(argv[1], "yaml") != 0 && strcmp(argv[1], "bitstream") != 0) || atoi(argv[3]) < 1) {
        fputs("usage: driver yaml|bitstream FILE ROUNDS\n", stderr);
        return 2;
    }
    const int is_yaml = strcmp(argv[1], "yaml") == 0;
    long size;
    char *input = read_file(argv[2], &size);

    struct totals totals = {0};
    double least = 0;
    for (int round = 0; round < atoi(argv[3]); round++) {
        const clock_t start = clock();
        totals = read_remarks((is_yaml ? LLVMRemarkParserCreateYAML : LLVMRemarkParserCreateBitstream)(input, size));
        const double seconds = (double)(MODE == FIELDS_ONLY ? totals.field_ticks : clock() - start) / CLOCKS_PER_SEC;
        if (round == 0 || seconds < least)
            least = seconds;
    }

    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%.5f %" PRIu64 " %" PRIu64 " %ld %016" PRIx64 "\n", least, totals.remarks, totals.arguments,
           usage.ru_maxrss - size / 1024, totals.digest);
    free(input);
    return 0;
}
