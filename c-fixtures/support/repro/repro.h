/* What a reproducer's checks are written with. A name is a path such as `items[2].name`. */
#ifndef TICKPROOF_REPRO_H
#define TICKPROOF_REPRO_H

#include <stdbool.h>
#include <stddef.h>

/* Each says whether the value was observed and is as given. */
bool repro_is_number(const char *name, const char *digits, long double number);
bool repro_is_text(const char *name, const char *text, size_t size);
bool repro_is_none(const char *name);
bool repro_has_length(const char *name, size_t length);
/* For a list, whether every element is. */
bool repro_is_within(const char *name, long double low, long double high);

long double repro_value(const char *name);
/* Names a computed value. repro_default leaves an observation of that name alone. */
void repro_let(const char *name, long double number);
void repro_default(const char *name, long double number);

/* Prints the outcome of one check. repro_compare is for one that the reader has to make. */
void repro_check(const char *expected, bool holds);
void repro_compare(const char *expected);
/* The exit status: 1 if a check failed, 3 if none did but some are left to the reader, and otherwise 0. */
int repro_conclude(void);

static inline long double repro_min(long double a, long double b)
{
    return a < b ? a : b;
}

static inline long double repro_max(long double a, long double b)
{
    return a > b ? a : b;
}

static inline long double repro_abs(long double a)
{
    return a < 0 ? -a : a;
}

#endif
