/* Collects what the library writes to standard output, by whatever means it writes. */
#ifndef TICKPROOF_CFA_PRINTED_H
#define TICKPROOF_CFA_PRINTED_H

#include "fixture.h"

FX_SOURCE("printed.c")

/* In the place of fx_begin. */
void fx_begin_printing(int argc, char **argv);

/* Runs `scenario`, and returns its output with a terminator. Call it once.
 *
 * On Windows each C runtime keeps the standard output that it found at start-up, so the fixture is
 * started again with a file there, and that process runs `scenario`. Only the `size` bytes at `outcome`
 * come back from it: the scenario must not observe or skip. A CR before an LF is dropped there. */
const char *fx_printed(void (*scenario)(void), void *outcome, size_t size, size_t *length);

/* For what is printed from now on. */
void fx_discard_output(void);

#endif
