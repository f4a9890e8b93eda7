/* Checks the observations that repro_observe.c kept. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "repro.h"
#include "repro_store.h"

/* About the check that is being evaluated. */
static bool lacks_value, needs_reader;
static int failed, left_to_reader;

static const repro_entry *require(const char *name)
{
    const repro_entry *entry = repro_find(name);
    lacks_value |= entry == NULL || entry->kind == REPRO_ABSENT;
    return entry;
}

bool repro_is_number(const char *name, const char *digits, long double number)
{
    const repro_entry *entry = require(name);
    if (entry == NULL || entry->kind != REPRO_NUMBER) {
        return false;
    }
    /* A long double need not hold 64 bits. */
    return entry->text != NULL && digits != NULL ? strcmp(entry->text, digits) == 0 : entry->number == number;
}

bool repro_is_text(const char *name, const char *text, size_t size)
{
    const repro_entry *entry = require(name);
    return entry != NULL && entry->kind == REPRO_TEXT && entry->size == size && memcmp(entry->text, text, size) == 0;
}

bool repro_is_none(const char *name)
{
    const repro_entry *entry = require(name);
    return entry != NULL && entry->kind == REPRO_NONE;
}

bool repro_has_length(const char *name, size_t length)
{
    const repro_entry *entry = require(name);
    return entry != NULL && entry->kind == REPRO_LIST && entry->size == length;
}

bool repro_is_within(const char *name, long double low, long double high)
{
    const repro_entry *entry = require(name);
    if (entry == NULL || entry->kind != REPRO_LIST) {
        const long double number = repro_value(name);
        return low <= number && number <= high;
    }
    bool holds = true;
    for (size_t index = 0; index < entry->size; index++) {
        char element[REPRO_NAME_BYTES];
        snprintf(element, sizeof element, "%s[%lu]", name, (unsigned long)index);
        holds &= repro_is_within(element, low, high);
    }
    return holds;
}

long double repro_value(const char *name)
{
    const repro_entry *entry = require(name);
    if (entry != NULL && entry->kind == REPRO_NUMBER) {
        lacks_value |= entry->number != entry->number;
        return entry->number;
    }
    needs_reader |= entry != NULL && entry->kind != REPRO_ABSENT;
    return NAN;
}

void repro_let(const char *name, long double number)
{
    const repro_kind kind = needs_reader ? REPRO_OTHER : lacks_value ? REPRO_ABSENT : REPRO_NUMBER;
    repro_keep(name, kind, number, NULL, 0);
    if (kind == REPRO_NUMBER) {
        fprintf(stderr, "computed  %s = %.17g\n", name, (double)number);
    }
    lacks_value = needs_reader = false;
}

void repro_default(const char *name, long double number)
{
    if (repro_find(name) == NULL) {
        repro_keep(name, REPRO_NUMBER, number, NULL, 0);
    }
}

void repro_check(const char *expected, bool holds)
{
    if (needs_reader || repro_is_full()) {
        repro_compare(expected);
    } else {
        holds &= !lacks_value;
        failed += !holds;
        fprintf(stderr, "%s  %s\n", holds ? "ok      " : "EXPECTED", expected);
    }
    lacks_value = needs_reader = false;
}

void repro_compare(const char *expected)
{
    left_to_reader++;
    fprintf(stderr, "compare   %s\n", expected);
}

int repro_conclude(void)
{
    fputs(failed           ? "The library is wrong: see each line that says EXPECTED.\n"
          : left_to_reader ? "This program cannot make the checks that say `compare`: read them against the values.\n"
                           : "The library did all that was expected.\n",
          stderr);
    return failed ? 1 : left_to_reader ? 3 : 0;
}
