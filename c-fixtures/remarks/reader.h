/* One way to read remarks through either API. remarks-v0/ and remarks-v1/ each implement it. */
#ifndef TICKPROOF_REMARKS_READER_H
#define TICKPROOF_REMARKS_READER_H

#include <llvm-c/Remarks.h> /* First, to prove that it stands alone. */

#include "remark.h"

#if defined(FX_API_REMARKS_V0)
typedef LLVMRemarkEntry *remark_entry;
#else
typedef LLVMRemarkEntryRef remark_entry;
#endif

enum format { FORMAT_YAML, FORMAT_BITSTREAM };

/* What the library has functions for. A field that cannot be read stays zero and is not observed. */
struct abilities {
    bool type, pass, name, function, location, hotness, stated_arguments, arguments;
    bool key, value, argument_location, file, line, column;
    bool every_field;
    bool error_flag, message, dispose_entry, dispose_parser;
};
extern struct abilities can;

/* Fills `can`. Call it after fx_begin. */
void reader_begin(void);
LLVMRemarkParserRef reader_open(enum format format, const void *data, uint64_t size);
/* Of a user's file, by its first bytes. */
enum format format_of(const void *data, size_t size);
/* Reads every field. The strings stay the library's; free `arguments` afterwards. */
struct remark reader_view(remark_entry entry);
void reader_release(remark_entry entry);
void reader_close(LLVMRemarkParserRef parser);

#endif
