/* Reads optimisation remarks from YAML into plain structs. Binary compatible with API version 0 of LLVM's
 * remark parser, which LLVM 8 exports under the prefix LLVMOptRemark. */
#ifndef LLVM_C_REMARKS_H
#define LLVM_C_REMARKS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define REMARKS_API_VERSION 0

typedef int LLVMBool;

/* The bytes need not end in a NUL: always use the length. */
typedef struct {
    const char *Str;
    uint32_t Len;
} LLVMRemarkStringRef;

/* Empty and zero where there is no location. */
typedef struct {
    LLVMRemarkStringRef SourceFile;
    uint32_t SourceLineNumber;
    uint32_t SourceColumnNumber;
} LLVMRemarkDebugLoc;

/* Keys may repeat within a remark. */
typedef struct {
    LLVMRemarkStringRef Key;
    LLVMRemarkStringRef Value;
    LLVMRemarkDebugLoc DebugLoc;
} LLVMRemarkArg;

typedef struct {
    LLVMRemarkStringRef RemarkType; /* The document's tag, such as "!Missed". */
    LLVMRemarkStringRef PassName;
    LLVMRemarkStringRef RemarkName;
    LLVMRemarkStringRef FunctionName;
    LLVMRemarkDebugLoc DebugLoc;
    uint32_t Hotness; /* 0 if the remark has none. */
    uint32_t NumArgs;
    LLVMRemarkArg *Args;
} LLVMRemarkEntry;

typedef struct LLVMRemarkOpaqueParser *LLVMRemarkParserRef;

/* Reads `Size` bytes of YAML. `Buf` is never NULL and must outlive the parser. */
LLVMRemarkParserRef LLVMRemarkParserCreate(const void *Buf, uint64_t Size);
/* NULL at the end or on an error. The parser owns the entry, which lasts until the next call.
 * Parsing goes on after a malformed remark, and stops for good at malformed YAML. */
LLVMRemarkEntry *LLVMRemarkParserGetNext(LLVMRemarkParserRef Parser);
/* 1 once the parser has met an error, and 0 until then. */
LLVMBool LLVMRemarkParserHasError(LLVMRemarkParserRef Parser);
/* NUL-terminated and owned by the parser. NULL while there is no error. */
const char *LLVMRemarkParserGetErrorMessage(LLVMRemarkParserRef Parser);
void LLVMRemarkParserDispose(LLVMRemarkParserRef Parser);

/* The REMARKS_API_VERSION that the library implements. */
uint32_t LLVMRemarkVersion(void);

#ifdef __cplusplus
}
#endif

#endif
