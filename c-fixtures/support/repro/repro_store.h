/* The observations of a reproducer. They stay off the heap, which a fixture may be measuring. */
#ifndef TICKPROOF_REPRO_STORE_H
#define TICKPROOF_REPRO_STORE_H

#include <stdbool.h>
#include <stddef.h>

enum { REPRO_NAME_BYTES = 256 };

typedef enum { REPRO_NUMBER, REPRO_TEXT, REPRO_NONE, REPRO_LIST, REPRO_OTHER, REPRO_ABSENT } repro_kind;

typedef struct {
    const char *name;
    repro_kind kind;
    long double number;
    const char *text; /* For an integer, its digits. */
    size_t size;      /* Of the text, or of the list. */
} repro_entry;

void repro_keep(const char *name, repro_kind kind, long double number, const char *text, size_t size);
/* The latest of that name, or NULL. */
repro_entry *repro_find(const char *name);
/* Whether something had to be left out. */
bool repro_is_full(void);

#endif
