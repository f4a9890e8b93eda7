/* Reports the constants of the header and the version of the library. */
#include <llvm-c/Remarks.h> /* First, to prove that it stands alone. */

#include "fixture.h"

int main(int argc, char **argv)
{
    static const enum LLVMRemarkType types[] = {
        LLVMRemarkTypeUnknown,           LLVMRemarkTypePassed,           LLVMRemarkTypeMissed,  LLVMRemarkTypeAnalysis,
        LLVMRemarkTypeAnalysisFPCommute, LLVMRemarkTypeAnalysisAliasing, LLVMRemarkTypeFailure,
    };
    fx_begin(argc, argv);
    FX_INT("header_version", REMARKS_API_VERSION);
    if (fx_provides("LLVMRemarkVersion")) {
        FX_UINT("library_version", LLVMRemarkVersion());
    }
    FX_LIST("types");
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        FX_INT("types", types[i]);
    }
    return fx_end();
}
