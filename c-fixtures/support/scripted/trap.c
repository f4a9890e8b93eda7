/* A seccomp filter turns the chosen system calls into SIGSYS, whose handler answers them. */
#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* The names of the registers. */
#endif
#include "trap.h"

#include "fx_atomic.h"
#include "linux_clocks.h"
#include "proc_times.h"
#include "watched.h"

static fx_atomic trapped_reads;

int64_t fx_clock_trapped_reads(void)
{
    return (int64_t)fx_atomic_get(&trapped_reads);
}

#if defined(__linux__) && defined(FX_OWN_SYSTEM_CALLS) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>

#if defined(__x86_64__)
#define REGISTERS(context) (context)->uc_mcontext.gregs
static const int RESULT = REG_RAX, ARGUMENTS[] = {REG_RDI, REG_RSI, REG_RDX, REG_R10, REG_R8, REG_R9};
#elif defined(__i386__)
#define REGISTERS(context) (context)->uc_mcontext.gregs
static const int RESULT = REG_EAX, ARGUMENTS[] = {REG_EBX, REG_ECX, REG_EDX, REG_ESI, REG_EDI, REG_EBP};
#else
#define REGISTERS(context) (context)->uc_mcontext.regs
static const int RESULT = 0, ARGUMENTS[] = {0, 1, 2, 3, 4, 5};
#endif

/* The kernel's interface, spelled out because musl's compilers come without the kernel's headers. */
typedef struct {
    uint16_t code;
    uint8_t skip_if_true, skip_if_false;
    uint32_t operand;
} instruction;
enum { LOAD = 0x20, IF_EQUAL = 0x15, IF_AT_LEAST = 0x35, RETURN = 0x06 };
enum { NUMBER_AT = 0, ADDRESS_LOW_AT = 8, ADDRESS_HIGH_AT = 12 };
enum { FILTER_MODE = 2, ALLOW = 0x7fff0000, TRAP = 0x00030000 };

static const uint32_t trapped_calls[] = {
    FX_CLOCK_SYSTEM_CALLS, SYS_read, SYS_readv, SYS_pread64, SYS_rt_sigprocmask,
};
enum { CALL_COUNT = sizeof trapped_calls / sizeof *trapped_calls };

extern const char __start_fx_kernel_calls[], __stop_fx_kernel_calls[];

/* A thread that blocked SIGSYS would die of its next reading. Returning from the handler installs `mask`. */
static long change_mask_but_for_sigsys(const long *arguments, sigset_t *mask)
{
    const long status = fx_kernel(SYS_rt_sigprocmask, arguments);
    FX_KERNEL(SYS_rt_sigprocmask, SIG_BLOCK, 0, (long)mask, sizeof(uint64_t));
    sigdelset(mask, SIGSYS);
    return status;
}

static void answer(int signal_number, siginfo_t *call, void *interrupted)
{
    ucontext_t *context = interrupted;
    const int saved_errno = errno;
    long arguments[FX_SYSTEM_CALL_ARGUMENTS], result;
    (void)signal_number;
    for (int i = 0; i < FX_SYSTEM_CALL_ARGUMENTS; i++) {
        arguments[i] = (long)REGISTERS(context)[ARGUMENTS[i]];
    }
    if (call->si_syscall == SYS_rt_sigprocmask) {
        result = change_mask_but_for_sigsys(arguments, &context->uc_sigmask);
    } else if (fx_linux_clock_call(call->si_syscall, arguments, &result)
               || fx_proc_times_call(call->si_syscall, arguments, &result)) {
        fx_atomic_add(&trapped_reads, 1);
    } else {
        result = fx_kernel(call->si_syscall, arguments);
    }
    REGISTERS(context)[RESULT] = result;
    errno = saved_errno;
}

static bool install_filter(void)
{
    const uint64_t start = (uintptr_t)__start_fx_kernel_calls, stop = (uintptr_t)__stop_fx_kernel_calls;
    const instruction unless_our_own[] = {
        {RETURN, 0, 0, ALLOW},
        {LOAD, 0, 0, ADDRESS_HIGH_AT},
        {IF_EQUAL, 0, 4, (uint32_t)(start >> 32)},
        {LOAD, 0, 0, ADDRESS_LOW_AT},
        {IF_AT_LEAST, 0, 2, (uint32_t)start},
        {IF_AT_LEAST, 1, 0, (uint32_t)stop},
        {RETURN, 0, 0, ALLOW},
        {RETURN, 0, 0, TRAP},
    };
    instruction code[1 + CALL_COUNT + sizeof unless_our_own / sizeof *unless_our_own] = {{LOAD, 0, 0, NUMBER_AT}};
    for (int i = 0; i < CALL_COUNT; i++) {
        code[1 + i] = (instruction){IF_EQUAL, (uint8_t)(CALL_COUNT - i), 0, trapped_calls[i]};
    }
    memcpy(&code[1 + CALL_COUNT], unless_our_own, sizeof unless_our_own);
    const struct {
        unsigned short length;
        const instruction *code;
    } program = {sizeof code / sizeof *code, code};
    return start >> 32 == stop >> 32 && prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0
           && prctl(PR_SET_SECCOMP, (long)FILTER_MODE, &program, 0L, 0L) == 0;
}

bool fx_clock_may_trap(void)
{
    return !fx_under_valgrind() && !fx_under_sanitizer();
}

bool fx_clock_trap(void)
{
    static _Thread_local bool is_trapping;
    if (!is_trapping && fx_clock_may_trap()) {
        struct sigaction handler = {.sa_sigaction = answer, .sa_flags = SA_SIGINFO | SA_NODEFER}, earlier;
        sigaction(SIGSYS, &handler, &earlier);
        is_trapping = install_filter();
        if (!is_trapping) {
            sigaction(SIGSYS, &earlier, NULL);
        }
    }
    return is_trapping;
}

#else

bool fx_clock_may_trap(void)
{
    return false;
}

bool fx_clock_trap(void)
{
    return false;
}

#endif
