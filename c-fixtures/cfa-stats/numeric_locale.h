/* Gives the process a locale that groups digits, even where none is installed. */
#ifndef TICKPROOF_CFA_NUMERIC_LOCALE_H
#define TICKPROOF_CFA_NUMERIC_LOCALE_H

#include "fixture.h"

FX_SOURCE("numeric_locale.c")

/* Selects the locale and names it in the environment. Skips the case if printf cannot group by it. */
void fx_enter_locale(const char *name);

#endif
