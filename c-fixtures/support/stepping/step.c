#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "step.h"

/* ThreadSanitizer's runtime cannot be entered again from a handler. */
#if defined(__SANITIZE_THREAD__)
#define UNDER_THREAD_SANITIZER
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define UNDER_THREAD_SANITIZER
#endif
#endif

static const char cannot_step[] = "a call can be stepped through only on x86 Linux, outside Valgrind and ThreadSanitizer";

#if defined(__linux__) && (defined(__x86_64__) || defined(__i386__)) && !defined(UNDER_THREAD_SANITIZER)

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>

#if defined(__x86_64__)
enum { NEXT_INSTRUCTION = REG_RIP, CALL_NUMBER = REG_RAX };
/* Steps over the red zone, where the compiler may keep values. */
#define SET_TRAP_FLAG() \
    __asm__ volatile("lea -128(%%rsp), %%rsp; pushfq; orq $256, (%%rsp); popfq; lea 128(%%rsp), %%rsp" ::: "memory", "cc")
#else
enum { NEXT_INSTRUCTION = REG_EIP, CALL_NUMBER = REG_EAX };
#define SET_TRAP_FLAG() __asm__ volatile("pushfl; orl $256, (%%esp); popfl" ::: "memory", "cc")
#endif

enum { TRAP_FLAG = 256, LOCK_PREFIX = 0xF0, CLONE3 = 435 };

static bool (*volatile visitor)(fx_instruction);

static bool is_among(unsigned char byte, const char *bytes)
{
    return byte != 0 && strchr(bytes, byte) != NULL;
}

/* Knows the commonest encodings only. Any other counts as an ordinary use of shared memory. */
static fx_instruction decode(const unsigned char *start)
{
    const unsigned char *code = start + (*start == 0x66);
    const unsigned char extension = sizeof code == 8 && (*code & 0xF0) == 0x40 ? *code++ : 0;
    const unsigned char opcode = *code;
    const bool has_no_operand_in_memory = (opcode & 0xF0) == 0x50 || (opcode & 0xF0) == 0x70 || (opcode & 0xF0) == 0xB0 ||
                                          is_among(opcode, "\x8D\x90\xC3\xE8\xE9\xEB") ||
                                          (opcode == 0x0F && (code[1] & 0xF0) == 0x80);
    const bool has_operand_byte = is_among(opcode, "\x01\x03\x09\x21\x29\x31\x39\x3B\x63\x80\x81\x83\x84\x85\x88\x89\x8B\xC1\xC6\xC7\xD1");
    const bool names_register = has_operand_byte && code[1] >= 0xC0;
    const bool names_stack = has_operand_byte && (code[1] & 7) == 4 && !names_register && code[2] == 0x24 && (extension & 3) == 0;
    return (fx_instruction){
        .address = (uintptr_t)start,
        .is_atomic = opcode == LOCK_PREFIX || (is_among(opcode, "\x86\x87") && code[1] < 0xC0),
        .is_private = has_no_operand_in_memory || names_register || names_stack,
    };
}

/* A trap that is blocked or has no handler kills the process, and a new thread would inherit the flag. */
static bool endangers_traps(const unsigned char *code, greg_t call)
{
    const bool is_system_call = (code[0] == 0x0F && (code[1] == 0x05 || code[1] == 0x34)) || (code[0] == 0xCD && code[1] == 0x80);
    return is_system_call && (call == SYS_rt_sigprocmask || call == SYS_rt_sigaction || call == SYS_clone ||
                              call == CLONE3 || call == SYS_fork || call == SYS_vfork);
}

#if defined(__x86_64__)
/* Where a function that is stepped over returns to. The trap comes with the address after it. */
__asm__(".pushsection .text\nfx_return_trap: int3\n.popsection");
extern const unsigned char fx_return_trap[] __attribute__((visibility("hidden")));
static greg_t return_address;

/* These take most of a call's steps, and a rival can only come before or after what they do. */
static bool is_indivisible(uintptr_t code)
{
    return code == (uintptr_t)malloc || code == (uintptr_t)calloc || code == (uintptr_t)realloc || code == (uintptr_t)free ||
           code == (uintptr_t)clock_gettime || code == (uintptr_t)getrusage;
}

/* The processor would refuse a changed return address. Where there is no such stack, rdssp does nothing. */
static bool has_shadow_stack(void)
{
    uintptr_t top = 0;
    __asm__ volatile(".byte 0xF3, 0x48, 0x0F, 0x1E, 0xC8" : "+a"(top));
    return top != 0;
}

static void resume_after_function(greg_t *registers)
{
    if (registers[REG_RIP] == (greg_t)(uintptr_t)(fx_return_trap + 1)) {
        registers[REG_RIP] = return_address;
        registers[REG_EFL] |= TRAP_FLAG;
    }
}

/* Such a function counts as one instruction of its caller, and runs at full speed. */
static bool steps_over_function(greg_t *registers)
{
    if (!is_indivisible((uintptr_t)registers[REG_RIP]) || has_shadow_stack()) {
        return false;
    }
    greg_t *top = (greg_t *)(uintptr_t)registers[REG_RSP];
    if (visitor((fx_instruction){.address = (uintptr_t)*top - 1})) {
        return_address = *top;
        *top = (greg_t)(uintptr_t)fx_return_trap;
    }
    return true;
}
#else
#define resume_after_function(registers) ((void)0)
#define steps_over_function(registers) false
#endif

static void on_trap(int number, siginfo_t *information, void *context)
{
    (void)number, (void)information;
    const int saved_errno = errno;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    resume_after_function(registers);
    const unsigned char *code = (const unsigned char *)(uintptr_t)registers[NEXT_INSTRUCTION];
    if (visitor == NULL || endangers_traps(code, registers[CALL_NUMBER]) || steps_over_function(registers) ||
        !visitor(decode(code))) {
        registers[REG_EFL] &= ~(greg_t)TRAP_FLAG;
    }
    errno = saved_errno;
}

void fx_step_through(void (*body)(void), bool (*before)(fx_instruction next))
{
    struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, previous;
    sigset_t trap, mask;
    sigemptyset(&trap);
    sigaddset(&trap, SIGTRAP);
    sigaction(SIGTRAP, &action, &previous);
    pthread_sigmask(SIG_UNBLOCK, &trap, &mask);
    visitor = before;
    SET_TRAP_FLAG();
    body();
    visitor = NULL;
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    sigaction(SIGTRAP, &previous, NULL);
}

static volatile bool has_trapped;

static bool note_trap(fx_instruction next)
{
    (void)next;
    has_trapped = true;
    return false;
}

static void do_nothing(void)
{
}

void fx_require_stepping(void)
{
    fx_step_through(do_nothing, note_trap);
    if (!has_trapped) {
        fx_skip(cannot_step);
    }
}

#else

void fx_require_stepping(void)
{
    fx_skip(cannot_step);
}

void fx_step_through(void (*body)(void), bool (*before)(fx_instruction next))
{
    (void)body, (void)before;
    fx_skip(cannot_step);
}

#endif
