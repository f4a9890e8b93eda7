/* bcryptprimitives.dll, which Rust's standard library imports and Wine 8 lacks. */
#if defined(_WIN32)
#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T size)
{
    return RtlGenRandom(data, (ULONG)size);
}
#else
typedef int only_for_windows;
#endif
