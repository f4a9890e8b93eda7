/* The bytes that a case asks the library to parse. */
#ifndef TICKPROOF_REMARKS_SOURCE_H
#define TICKPROOF_REMARKS_SOURCE_H

#include "reader.h"

struct source {
    enum format format;
    const char *data; /* Read-only, with no terminator, ending at a guard page. */
    size_t size;
    struct remarks truth; /* What a generated source holds. */
};

/* The content is generated (generate.h), assembled (remarks-v1/container.h) or else the case's input. Parameters:
 *   container      makes it bitstream, and gives the container version to write
 *   format         "bitstream" hands the case's input to that constructor
 *   input_is       "file" (default); "fields", the rest of a remark whose tag, Pass, Name and Function are supplied;
 *                  or one scalar of that remark: "value", "hotness", "line", "column", "argument_line", "argument_column"
 *   before, after  how many valid remarks, named Before and After, surround the input
 *   cut            bytes to remove from the end
 *   beyond         text that follows in memory but is not counted in the size */
struct source source_load(uint64_t seed);

LLVMRemarkParserRef source_open(const struct source *source);

/* 0, or 1 for a library that is known to read past the end (the parameter `stays_in_buffer` is false).
 * With a NUL to read there, that one defect does not hide every other. */
size_t terminator_size(void);
/* A read-only copy that ends at a guard page. */
const char *guarded_copy(const void *data, size_t size);

#endif
