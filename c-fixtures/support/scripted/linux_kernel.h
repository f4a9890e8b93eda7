/* The script's own way to the Linux kernel, which neither its syscall() nor its trap intercepts. */
#ifndef TICKPROOF_SCRIPTED_LINUX_KERNEL_H
#define TICKPROOF_SCRIPTED_LINUX_KERNEL_H

#include "fixture.h"

FX_SOURCE("linux_kernel.c")

/* Elsewhere the way leads through the C library's syscall(), which therefore stays as it is. */
#if (defined(__x86_64__) && defined(__LP64__)) || defined(__i386__) || defined(__aarch64__) || defined(__s390x__)
#define FX_OWN_SYSTEM_CALLS 1
#endif

enum { FX_SYSTEM_CALL_ARGUMENTS = 6 };

/* Gives the result, or a negated error number. Its code is all of the section fx_kernel_calls. */
long fx_kernel(long number, const long arguments[FX_SYSTEM_CALL_ARGUMENTS]);
#define FX_KERNEL(number, ...) fx_kernel(number, (const long[FX_SYSTEM_CALL_ARGUMENTS]){__VA_ARGS__})

#endif
