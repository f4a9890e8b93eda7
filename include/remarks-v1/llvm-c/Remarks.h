/* Reads optimisation remarks through opaque handles. Binary compatible with LLVM's libRemarks, API version 1. */
#ifndef LLVM_C_REMARKS_H
#define LLVM_C_REMARKS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define REMARKS_API_VERSION 1

typedef int LLVMBool;

/* In YAML, the document's tag: `!Passed` to `!Failure`. Only bitstream can hold Unknown. */
enum LLVMRemarkType {
    LLVMRemarkTypeUnknown = 0,
    LLVMRemarkTypePassed = 1,
    LLVMRemarkTypeMissed = 2,
    LLVMRemarkTypeAnalysis = 3,
    LLVMRemarkTypeAnalysisFPCommute = 4,
    LLVMRemarkTypeAnalysisAliasing = 5,
    LLVMRemarkTypeFailure = 6
};

/* The caller owns parsers and entries. The other handles belong to the entry that they came from. */
typedef struct LLVMRemarkOpaqueParser *LLVMRemarkParserRef;
typedef struct LLVMRemarkOpaqueEntry *LLVMRemarkEntryRef;
typedef struct LLVMRemarkOpaqueArg *LLVMRemarkArgRef;
typedef struct LLVMRemarkOpaqueDebugLoc *LLVMRemarkDebugLocRef;
typedef struct LLVMRemarkOpaqueString *LLVMRemarkStringRef;

/* Each reads `Size` bytes in its own format. `Buf` is never NULL and must outlive the parser.
 * Bad content shows in LLVMRemarkParserGetNext. A bitstream container may name a file, which is then opened. */
LLVMRemarkParserRef LLVMRemarkParserCreateYAML(const void *Buf, uint64_t Size);
LLVMRemarkParserRef LLVMRemarkParserCreateBitstream(const void *Buf, uint64_t Size);
/* NULL at the end or on an error. An entry stays valid until LLVMRemarkEntryDispose. */
LLVMRemarkEntryRef LLVMRemarkParserGetNext(LLVMRemarkParserRef Parser);
/* 1 once the parser has met an error, and 0 until then. */
LLVMBool LLVMRemarkParserHasError(LLVMRemarkParserRef Parser);
/* NUL-terminated and owned by the parser. NULL while there is no error. */
const char *LLVMRemarkParserGetErrorMessage(LLVMRemarkParserRef Parser);
/* Also ends the life of the message and of every string's bytes. */
void LLVMRemarkParserDispose(LLVMRemarkParserRef Parser);

enum LLVMRemarkType LLVMRemarkEntryGetType(LLVMRemarkEntryRef Remark);
LLVMRemarkStringRef LLVMRemarkEntryGetPassName(LLVMRemarkEntryRef Remark);
LLVMRemarkStringRef LLVMRemarkEntryGetRemarkName(LLVMRemarkEntryRef Remark);
LLVMRemarkStringRef LLVMRemarkEntryGetFunctionName(LLVMRemarkEntryRef Remark);
/* NULL if the remark has no location. */
LLVMRemarkDebugLocRef LLVMRemarkEntryGetDebugLoc(LLVMRemarkEntryRef Remark);
/* 0 if the remark has none. */
uint64_t LLVMRemarkEntryGetHotness(LLVMRemarkEntryRef Remark);
uint32_t LLVMRemarkEntryGetNumArgs(LLVMRemarkEntryRef Remark);
/* The arguments in file order. NULL when none is left. */
LLVMRemarkArgRef LLVMRemarkEntryGetFirstArg(LLVMRemarkEntryRef Remark);
LLVMRemarkArgRef LLVMRemarkEntryGetNextArg(LLVMRemarkArgRef It, LLVMRemarkEntryRef Remark);
void LLVMRemarkEntryDispose(LLVMRemarkEntryRef Remark);

/* Keys may repeat within a remark, and values may span lines. */
LLVMRemarkStringRef LLVMRemarkArgGetKey(LLVMRemarkArgRef Arg);
LLVMRemarkStringRef LLVMRemarkArgGetValue(LLVMRemarkArgRef Arg);
/* NULL if the argument has no location. */
LLVMRemarkDebugLocRef LLVMRemarkArgGetDebugLoc(LLVMRemarkArgRef Arg);

LLVMRemarkStringRef LLVMRemarkDebugLocGetSourceFilePath(LLVMRemarkDebugLocRef DL);
uint32_t LLVMRemarkDebugLocGetSourceLine(LLVMRemarkDebugLocRef DL);
uint32_t LLVMRemarkDebugLocGetSourceColumn(LLVMRemarkDebugLocRef DL);

/* The bytes need not end in a NUL: always use the length. */
const char *LLVMRemarkStringGetData(LLVMRemarkStringRef String);
uint32_t LLVMRemarkStringGetLen(LLVMRemarkStringRef String);

/* The REMARKS_API_VERSION that the library implements. */
uint32_t LLVMRemarkVersion(void);

#ifdef __cplusplus
}
#endif

#endif
