/* Locales that differ from C where parsers and printers go wrong. With glibc they need not be installed. */
#ifndef TICKPROOF_CIRCUMSTANCES_LOCALES_H
#define TICKPROOF_CIRCUMSTANCES_LOCALES_H

#include "fixture.h"

FX_SOURCE("locales.c")

/* 1.234,5. In both, `I` is not the capital of `i`, and bytes beyond ASCII are letters or spaces. */
#define FX_TURKISH "tr_TR.UTF-8"
/* 1 234,5, with a separator of three bytes. */
#define FX_FRENCH "fr_FR.UTF-8"

/* Each returns false if the system has no such locale. */
bool fx_enter_process_locale(const char *name);
/* The process keeps its own. */
bool fx_enter_thread_locale(const char *name);
void fx_leave_thread_locale(void);

#endif
