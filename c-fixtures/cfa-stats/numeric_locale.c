#include "numeric_locale.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *name;
    char point, separator;
    char grouping[3];
    const char *sample; /* How it writes 1234567.5. */
} numeric_locale;

static const numeric_locale numeric_locales[] = {
    {"en_US.UTF-8", '.', ',', {3, 3}, "1,234,567.5"},
    {"de_DE.UTF-8", ',', '.', {3, 3}, "1.234.567,5"},
    {"en_IN.UTF-8", '.', ',', {3, 2}, "12,34,567.5"},
};

#if defined(__GLIBC__)
/* Writes what localedef would for LC_NUMERIC: a magic number, a table of offsets, then the items. */
static void make_locale(const numeric_locale *locale)
{
    struct file {
        uint32_t magic, count, offsets[6];
        char point[2], separator[2], grouping[4];
        uint32_t wide_point, wide_separator;
        char codeset[8];
    };
    const struct file file = {
        0x20031115 ^ LC_NUMERIC,
        6,
        {offsetof(struct file, point), offsetof(struct file, separator), offsetof(struct file, grouping),
         offsetof(struct file, wide_point), offsetof(struct file, wide_separator), offsetof(struct file, codeset)},
        {locale->point},
        {locale->separator},
        {locale->grouping[0], locale->grouping[1]},
        (uint32_t)locale->point,
        (uint32_t)locale->separator,
        "UTF-8",
    };
    char path[64];
    mkdir(locale->name, 0700);
    snprintf(path, sizeof path, "%s/LC_NUMERIC", locale->name);
    FILE *out = fopen(path, "wb");
    if (out == NULL || fwrite(&file, sizeof file, 1, out) != 1 || fclose(out) != 0) {
        fx_inconclusive("cannot write a locale in the working folder");
    }
    setenv("LOCPATH", ".", 1);
}
#else
#define make_locale(locale) ((void)(locale))
#endif

void fx_enter_locale(const char *name)
{
#if !defined(_WIN32)
    for (size_t i = 0; i < sizeof numeric_locales / sizeof *numeric_locales; i++) {
        const numeric_locale *locale = &numeric_locales[i];
        char sample[32];
        if (strcmp(locale->name, name) != 0) {
            continue;
        }
        make_locale(locale);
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
