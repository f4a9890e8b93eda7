#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "locales.h"

#include <ctype.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined(__APPLE__)
#include <xlocale.h>
#endif

#if defined(__GLIBC__)

/* A category's file is a magic number, a count, a table of offsets and then the items. */
static void save_category(const char *locale, const char *category, const void *data, size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "%s/%s", locale, category);
    FILE *out = fopen(path, "wb");
    if (out == NULL || fwrite(data, size, 1, out) != 1 || fclose(out) != 0) {
        fx_inconclusive("cannot write a locale in the working folder");
    }
}

static const struct number_style {
    const char *locale;
    char point, separator[4], second_group;
    uint32_t wide_separator;
} number_styles[] = {
    {FX_TURKISH, ',', ".", 3, '.'},  {FX_FRENCH, ',', "\xE2\x80\xAF", 3, 0x202F}, {FX_GERMAN, ',', ".", 3, '.'},
    {FX_AMERICAN, '.', ",", 3, ','}, {FX_INDIAN, '.', ",", 2, ','},
};

/* Any other name gets the first style. */
static const struct number_style *style_of(const char *locale)
{
    size_t index = sizeof number_styles / sizeof *number_styles - 1;
    while (index > 0 && strcmp(number_styles[index].locale, locale) != 0) {
        index--;
    }
    return &number_styles[index];
}

static void write_numbers(const char *locale)
{
    const struct number_style *style = style_of(locale);
    struct numbers {
        uint32_t magic, count, offsets[6];
        char point[4], separator[4], grouping[4];
        uint32_t wide_point, wide_separator;
        char codeset[8];
    };
#define AT(item) offsetof(struct numbers, item)
    struct numbers file = {
        .magic = 0x20031115 ^ LC_NUMERIC,
        .count = 6,
        .offsets = {AT(point), AT(separator), AT(grouping), AT(wide_point), AT(wide_separator), AT(codeset)},
        .point = {style->point},
        .grouping = {3, style->second_group},
        .wide_point = (uint32_t)style->point,
        .wide_separator = style->wide_separator,
        .codeset = "UTF-8",
    };
#undef AT
    memcpy(file.separator, style->separator, sizeof file.separator);
    save_category(locale, "LC_NUMERIC", &file, sizeof file);
}

/* Changes a copy of C.UTF-8, if the system has that for this byte order. The tables start at the character -128. */
static void write_letters(const char *locale)
{
    enum { CLASSES, TO_UPPER, TO_LOWER = 3, OFFSETS = 2, ROOM = 1 << 20 };
    FILE *usual = fopen("/usr/lib/locale/C.utf8/LC_CTYPE", "rb");
    uint32_t *file = malloc(ROOM);
    const size_t size = usual == NULL || file == NULL ? 0 : fread(file, 1, ROOM, usual);
    if (size > 4096 && size < ROOM && file[0] == (0x20090720 ^ LC_CTYPE)) {
        uint16_t *classes = (uint16_t *)file + file[OFFSETS + CLASSES] / 2 + 128;
        int32_t *upper = (int32_t *)file + file[OFFSETS + TO_UPPER] / 4 + 128;
        int32_t *lower = (int32_t *)file + file[OFFSETS + TO_LOWER] / 4 + 128;
        upper['i'] = 0xDD;
        lower['I'] = 0xFD;
        for (int byte = 0xC0; byte < 0xFF; byte++) {
            classes[byte] = classes[byte - 256] = classes[byte < 0xE0 ? 'Z' : 'z'];
        }
        classes[0x85] = classes[0x85 - 256] = classes['\n'];
        classes[0xA0] = classes[0xA0 - 256] = classes[' '];
        save_category(locale, "LC_CTYPE", file, size);
    }
    free(file);
    if (usual != NULL) {
        fclose(usual);
    }
}

void fx_provide_locale(const char *name)
{
    /* It stays in the environment, so that a library can leave the locale and return to it by name. */
    char *folder = getcwd(NULL, 0);
    setenv("LOCPATH", folder == NULL ? "." : folder, 1);
    free(folder);
    if (mkdir(name, 0700) == 0) {
        write_numbers(name);
        write_letters(name);
    }
}

#else

void fx_provide_locale(const char *name)
{
    (void)name;
}

#endif

bool fx_enter_process_locale(const char *name)
{
    fx_provide_locale(name);
#if defined(_WIN32)
    name = strcmp(name, FX_FRENCH) == 0 ? "French" : "Turkish";
#endif
    setlocale(LC_CTYPE, name);
    return setlocale(LC_NUMERIC, name) != NULL && localeconv()->decimal_point[0] == ',';
}

#if defined(LC_GLOBAL_LOCALE)

/* A copy of the process's, because glibc's newlocale leaks while LOCPATH is set. */
bool fx_enter_thread_locale(const char *name)
{
    char *earlier = strdup(setlocale(LC_ALL, NULL));
    const bool exists = fx_enter_process_locale(name);
    uselocale(duplocale(LC_GLOBAL_LOCALE));
    setlocale(LC_ALL, earlier);
    free(earlier);
    return exists;
}

void fx_leave_thread_locale(void)
{
    const locale_t own = uselocale(LC_GLOBAL_LOCALE);
    if (own != LC_GLOBAL_LOCALE) {
        freelocale(own);
    }
}

#else

bool fx_enter_thread_locale(const char *name)
{
    (void)name;
    return false;
}

void fx_leave_thread_locale(void)
{
}

#endif
