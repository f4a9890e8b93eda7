/* Whether a checker shares the process. It has limits and system calls of its own. */
#ifndef TICKPROOF_SCRIPTED_WATCHED_H
#define TICKPROOF_SCRIPTED_WATCHED_H

#include "fixture.h"

FX_SOURCE("watched.c")

bool fx_under_valgrind(void);
bool fx_under_sanitizer(void);
/* Calls off the search for leaks at exit, for a fixture that cannot shut its library down. Other errors still count. */
void fx_excuse_leaks(void);

#endif
