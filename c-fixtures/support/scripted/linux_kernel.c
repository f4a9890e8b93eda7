#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* syscall */
#endif
#include "linux_kernel.h"

#if defined(__linux__)

#include <errno.h>
#include <unistd.h>

__attribute__((section("fx_kernel_calls"), noinline)) long fx_kernel(long number,
                                                                     const long arguments[FX_SYSTEM_CALL_ARGUMENTS])
{
    /* Loaded first: a sanitizer's checks are calls, which may overwrite the named registers. */
    const long a = arguments[0], b = arguments[1], c = arguments[2], d = arguments[3], e = arguments[4];
    const long f = arguments[5];
#if !defined(FX_OWN_SYSTEM_CALLS)
    const long result = syscall(number, a, b, c, d, e, f);
    return result == -1 ? -errno : result;
#elif defined(__x86_64__)
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
#elif defined(__i386__)
    /* No constraint names ebp, and no register is left to carry its value. */
    const long rest[2] = {number, f};
    __asm__ volatile("push %%ebp; mov 4(%%eax), %%ebp; mov (%%eax), %%eax; int $0x80; pop %%ebp"
                     : "=a"(number)
                     : "a"(rest), "b"(a), "c"(b), "d"(c), "S"(d), "D"(e)
                     : "memory");
    return number;
#elif defined(__aarch64__)
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c;
    register long x3 __asm__("x3") = d, x4 __asm__("x4") = e, x5 __asm__("x5") = f;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5) : "memory");
    return x0;
#else
    register long r1 __asm__("r1") = number, r2 __asm__("r2") = a, r3 __asm__("r3") = b, r4 __asm__("r4") = c;
    register long r5 __asm__("r5") = d, r6 __asm__("r6") = e, r7 __asm__("r7") = f;
    __asm__ volatile("svc 0" : "+d"(r2) : "d"(r1), "d"(r3), "d"(r4), "d"(r5), "d"(r6), "d"(r7) : "memory");
    return r2;
#endif
}

#endif
