/* Locales that differ from C where parsers and printers go wrong. With glibc they need not be installed. */
#ifndef TICKPROOF_CIRCUMSTANCES_LOCALES_H
#define TICKPROOF_CIRCUMSTANCES_LOCALES_H

#include "fixture.h"

FX_SOURCE("locales.c")

/* 1.234,5. In both, `I` is not the capital of `i`, and bytes beyond ASCII are letters or spaces. */
#define FX_TURKISH "tr_TR.UTF-8"
/* 1 234,5, with a separator of three bytes. */
#define FX_FRENCH "fr_FR.UTF-8"
/* 1.234,5, then 1,234.5, then 12,34,567.5. */
#define FX_GERMAN "de_DE.UTF-8"
#define FX_AMERICAN "en_US.UTF-8"
#define FX_INDIAN "en_IN.UTF-8"

/* With glibc, writes the locale into the working folder, where setlocale then finds it. */
void fx_provide_locale(const char *name);

/* Each returns false if the system has no such locale. */
bool fx_enter_process_locale(const char *name);
/* The process keeps its own. */
bool fx_enter_thread_locale(const char *name);
void fx_leave_thread_locale(void);

#endif
