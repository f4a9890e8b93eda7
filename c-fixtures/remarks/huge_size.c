/* Passes a size of exactly 4 GiB, which is 0 in 32 bits, and asks for one remark.
 * Only the start of the buffer is backed by memory. A library that looks further has plainly
 * seen the real size, so the run ends there instead of costing gigabytes. */
#include "source.h"

#include "fixture.h"

#if defined(_WIN32) || SIZE_MAX <= UINT32_MAX

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    fx_skip("needs a 64-bit address space and POSIX signals");
}

#else

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static const size_t huge = (size_t)1 << 32;
static char *buffer;

static void on_fault(int number, siginfo_t *fault, void *context)
{
    (void)context;
    if ((uintptr_t)fault->si_addr - (uintptr_t)buffer < huge) {
        FX_STRING("outcome", "read ahead");
        _Exit(fx_end());
    }
    signal(number, SIG_DFL);
}

int main(int argc, char **argv)
{
    static struct source source;
    fx_begin(argc, argv);
    reader_begin();
    source = source_load(1);
    buffer = mmap(NULL, huge, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (buffer == MAP_FAILED || mprotect(buffer, source.size, PROT_READ | PROT_WRITE) != 0) {
        fx_inconclusive("the system refused 4 GiB of address space");
    }
    memcpy(buffer, source.data, source.size);
    const struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);

    const LLVMRemarkParserRef parser = reader_open(source.format, buffer, huge);
    const remark_entry entry = LLVMRemarkParserGetNext(parser);
    const char *outcome = entry != NULL ? "remark" : LLVMRemarkParserHasError(parser) ? "error" : "clean end";
    if (entry != NULL) {
        reader_release(entry);
    }
    reader_close(parser);
    FX_STRING("outcome", outcome);
    return fx_end();
}

#endif
