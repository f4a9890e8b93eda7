#include "numeric_locale.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "circumstances/locales.h"

typedef struct {
    const char *name;
    const char *sample; /* How it writes 1234567.5. */
} numeric_locale;

static const numeric_locale numeric_locales[] = {
    {FX_AMERICAN, "1,234,567.5"},
    {FX_GERMAN, "1.234.567,5"},
    {FX_INDIAN, "12,34,567.5"},
};

void fx_enter_locale(const char *name)
{
#if !defined(_WIN32)
    for (size_t i = 0; i < sizeof numeric_locales / sizeof *numeric_locales; i++) {
        const numeric_locale *locale = &numeric_locales[i];
        char sample[32];
        if (strcmp(locale->name, name) != 0) {
            continue;
        }
        fx_provide_locale(name);
        unsetenv("LC_ALL");
        unsetenv("LANG");
        setenv("LC_NUMERIC", name, 1);
        if (setlocale(LC_NUMERIC, name) != NULL && snprintf(sample, sizeof sample, "%'.1f", 1234567.5) > 0 &&
            strcmp(sample, locale->sample) == 0) {
            return;
        }
    }
#else
    (void)name, (void)numeric_locales;
#endif
    fx_skip("the C library cannot group digits by this locale");
}
