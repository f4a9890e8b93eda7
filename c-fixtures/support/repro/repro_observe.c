/* Takes the place of fx_observe.c in a reproducer: prints each observation at once, and keeps it for the checks. */
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#include "fx_internal.h"
#include "repro_store.h"

enum { MOST_ENTRIES = 20000, MOST_PRINTED = 300, MOST_PRINTED_BYTES = 400, NOT_JUDGED = 2 };

static repro_entry entries[MOST_ENTRIES];
static char arena[16 << 20];
static size_t entry_count, arena_used, observed;
static bool is_full;
/* The path of the open records, ending in a dot. */
static char prefix[REPRO_NAME_BYTES];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static const char *copy_of(const char *text, size_t size)
{
    char *copy = arena + arena_used;
    arena_used += size + 1;
    return size == 0 ? copy : memcpy(copy, text, size);
}

void repro_keep(const char *name, repro_kind kind, long double number, const char *text, size_t size)
{
    is_full |= entry_count == MOST_ENTRIES || size > sizeof arena || arena_used + strlen(name) + size + 2 > sizeof arena;
    if (!is_full) {
        const char *kept = text != NULL || kind == REPRO_TEXT ? copy_of(text, size) : NULL;
        entries[entry_count++] = (repro_entry){copy_of(name, strlen(name)), kind, number, kept, size};
    }
}

repro_entry *repro_find(const char *name)
{
    for (size_t index = entry_count; !is_full && index-- > 0;) {
        if (strcmp(entries[index].name, name) == 0) {
            return &entries[index];
        }
    }
    return NULL;
}

bool repro_is_full(void)
{
    return is_full;
}

static void append(char *path, const char *text)
{
    strncat(path, text, REPRO_NAME_BYTES - 1 - strlen(path));
}

/* With the index of the next element, if the name is a list's. */
static void find_path(char *path, const char *name)
{
    strcpy(path, prefix);
    append(path, name);
    repro_entry *list = repro_find(path);
    if (list != NULL && list->kind == REPRO_LIST) {
        char index[32];
        snprintf(index, sizeof index, "[%lu]", (unsigned long)list->size++);
        append(path, index);
    }
}

static void print_text(const char *text, size_t size)
{
    fputc('"', stderr);
    for (size_t at = 0; at < size && at < MOST_PRINTED_BYTES; at++) {
        const unsigned char byte = (unsigned char)text[at];
        fprintf(stderr, byte == '"' || byte == '\\' ? "\\%c" : byte >= ' ' && byte <= '~' ? "%c" : "\\x%02X", byte);
    }
    fputs(size > MOST_PRINTED_BYTES ? "\"...\n" : "\"\n", stderr);
}

static void observe(const char *name, repro_kind kind, long double number, const char *text, size_t size)
{
    char path[REPRO_NAME_BYTES];
    pthread_mutex_lock(&lock);
    find_path(path, name);
    repro_keep(path, kind, number, text, size);
    if (++observed <= MOST_PRINTED) {
        fprintf(stderr, "observed  %s = ", path);
        if (kind == REPRO_TEXT) {
            print_text(text, size);
        } else if (text != NULL) {
            fprintf(stderr, "%s\n", text);
        } else {
            fprintf(stderr, "%.17g\n", (double)number);
        }
    } else if (observed == MOST_PRINTED + 1) {
        fputs("observed  more than is worth printing\n", stderr);
    }
    pthread_mutex_unlock(&lock);
}

#define IGNORE_SITE (void)file, (void)line

void fx_observe_int(const char *file, int line, const char *name, int64_t value)
{
    char digits[32];
    IGNORE_SITE;
    observe(name, REPRO_NUMBER, (long double)value, digits, (size_t)sprintf(digits, "%" PRId64, value));
}

void fx_observe_uint(const char *file, int line, const char *name, uint64_t value)
{
    char digits[32];
    IGNORE_SITE;
    observe(name, REPRO_NUMBER, (long double)value, digits, (size_t)sprintf(digits, "%" PRIu64, value));
}

void fx_observe_real(const char *file, int line, const char *name, double value)
{
    IGNORE_SITE;
    observe(name, REPRO_NUMBER, value, NULL, 0);
}

void fx_observe_bool(const char *file, int line, const char *name, bool value)
{
    IGNORE_SITE;
    observe(name, REPRO_NUMBER, value, value ? "true" : "false", value ? 4 : 5);
}

void fx_observe_text(const char *file, int line, const char *name, const void *data, size_t size)
{
    IGNORE_SITE;
    observe(name, REPRO_TEXT, 0, data, size);
}

void fx_observe_string(const char *file, int line, const char *name, const char *string)
{
    const char *shown = string != NULL ? string : "none";
    IGNORE_SITE;
    observe(name, string != NULL ? REPRO_TEXT : REPRO_NONE, 0, shown, strlen(shown));
}

void fx_observe_hex(const char *file, int line, const char *name, const void *data, size_t size)
{
    static _Thread_local char digits[4096];
    size_t length = 0;
    for (; length < size && 2 * length + 2 < sizeof digits; length++) {
        sprintf(digits + 2 * length, "%02x", ((const unsigned char *)data)[length]);
    }
    fx_observe_text(file, line, name, digits, 2 * length);
    is_full |= length < size;
}

void fx_observe_list(const char *file, int line, const char *name)
{
    char path[REPRO_NAME_BYTES];
    IGNORE_SITE;
    pthread_mutex_lock(&lock);
    strcpy(path, prefix);
    append(path, name);
    if (repro_find(path) == NULL) {
        repro_keep(path, REPRO_LIST, 0, NULL, 0);
    }
    pthread_mutex_unlock(&lock);
}

void fx_open_record(const char *file, int line, const char *name)
{
    char path[REPRO_NAME_BYTES];
    IGNORE_SITE;
    pthread_mutex_lock(&lock);
    find_path(path, name);
    repro_keep(path, REPRO_OTHER, 0, NULL, 0);
    append(path, ".");
    strcpy(prefix, path);
    pthread_mutex_unlock(&lock);
}

void fx_close_record(void)
{
    size_t length = strlen(prefix);
    do {
        prefix[length > 0 ? --length : 0] = '\0';
    } while (length > 0 && prefix[length - 1] != '.');
}

/* There is no file to write. */
void fx_open_channel(const char *path)
{
    (void)path;
}

void fx_adopt_channel(void)
{
}

void fx_given(const void *data, size_t size)
{
    (void)data;
    (void)size;
}

void fx_buffer_observations(void)
{
}

int fx_end(void)
{
    return 0;
}

void fx_note_avoided(const char *function)
{
    fprintf(stderr, "absent    %s\n", function);
}

void fx_broken(const char *what, const char *detail)
{
    fprintf(stderr, "%s: %s\n", what, detail);
    _Exit(NOT_JUDGED);
}

void fx_skip(const char *reason)
{
    fx_broken("this does not apply here", reason);
}

void fx_gap(const char *reason, const char *remedy)
{
    fx_broken(reason, remedy);
}

void fx_inconclusive(const char *reason)
{
    fx_broken("the measurement could not be set up", reason);
}

void fx_called_missing(const char *function)
{
    fprintf(stderr, "EXPECTED  the library has the function %s\n", function);
    _Exit(1);
}
