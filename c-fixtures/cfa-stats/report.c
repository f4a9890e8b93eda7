/* Prints a record, and finds the ready-queue lines in the output. */
#include "counters.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "guarded_heap.h"
#include "ledger/leaks.h"
#include "numeric_locale.h"
#include "printed.h"

enum { BLOCK_LINES = 7 };
static const char first_label[] = "- push average probe len";

static struct cfa_stats *stats;
static const char *type, *name, *numeric_locale = "C";
static void *id;
static struct {
    bool record_kept, locale_kept;
} outcome;

/* Read-only, with a guard page after the terminator. */
static const char *guarded_string(const char *piece, size_t times)
{
    const size_t length = strlen(piece), size = length * times + 1;
    char *text = fx_guarded(size);
    for (size_t i = 0; i < times; i++) {
        memcpy(text + i * length, piece, length);
    }
    text[size - 1] = '\0';
    fx_guarded_freeze(text, size);
    return text;
}

/* Only lines that end in a newline count, and none of the `earlier` reports. */
static void observe_lines(const char *text, size_t size, int64_t earlier)
{
    int64_t blocks = -earlier, taken = 0;
    FX_LIST("lines");
    for (const char *line = text, *end; (end = memchr(line, '\n', size - (size_t)(line - text))) != NULL; line = end + 1) {
        blocks += strncmp(line, first_label, sizeof first_label - 1) == 0;
        if (blocks > 0 && taken++ < BLOCK_LINES) {
            FX_TEXT("lines", line, (size_t)(end - line));
        }
    }
    FX_INT("blocks", blocks);
    FX_BOOL("has_sleep_lines", strstr(text, "- Idle Sleep -") != NULL || strstr(text, "-- halts") != NULL);
    FX_BOOL("has_grouped_digits", strstr(text, "1,234") != NULL);
    FX_INT("printed_bytes", size);
    FX_TEXT("output", text, size < 1000 ? size : 1000);
}

/* A report of other counts, which must leave nothing behind. */
static void print_another(void *unused)
{
    (void)unused;
    struct cfa_stats other;
    cfa_stats_init(&other);
    cfa_stats_init(stats);
    fx_fill_counters(&other, "90,80,70,60,50,40,30,20");
    cfa_stats_tally(stats, &other);
    cfa_stats_print(stats, CFA_STATS_READY_Q | CFA_STATS_IO, "Processor ", "other", stats);
}

static void print(void)
{
    for (int64_t left = fx_param_or("earlier_reports", 0); left > 0; left--) {
        print_another(NULL);
    }
    struct cfa_stats given = {0};
    fx_fill_counters(&given, fx_param_text("counters"));
    *stats = given;

    if (!fx_has_param("earlier_reports")) {
        fx_guard_heap();
    }
    const bool between_markers = fx_param_or("between_markers", false);
    fputs(between_markers ? "before\n" : "", stdout);
    cfa_stats_print(stats, (int)fx_param_or("flags", CFA_STATS_READY_Q), type, name, id);
    fputs(between_markers ? "after\n" : "", stdout);
    outcome.record_kept = fx_same_counters(stats, &given) && fx_surroundings_intact(stats, fx_param_or("padding", 0) != 0);
    outcome.locale_kept = strcmp(setlocale(LC_NUMERIC, NULL), numeric_locale) == 0;
}

int main(int argc, char **argv)
{
    fx_begin_printing(argc, argv);
    stats = fx_guarded_record(fx_param_or("padding", 0) != 0);
    const size_t times = (size_t)fx_param_or("text_times", 1);
    type = guarded_string(fx_has_param("text") ? fx_param_text("text") : "Cluster", times);
    name = guarded_string(fx_has_param("text") ? fx_param_text("text") : "main", times);
    if (!fx_param_or("null_id", false)) {
        /* The id is only an address to show. */
        id = fx_guarded(8);
        fx_guarded_revoke(id, 8);
    }
    if (fx_has_param("locale")) {
        fx_enter_locale(fx_param_text("locale"));
        numeric_locale = fx_param_or("only_in_environment", false) ? "C" : fx_param_text("locale");
    }
    setlocale(LC_NUMERIC, numeric_locale);

    size_t size;
    const char *text = fx_printed(print, &outcome, sizeof outcome, &size);
    observe_lines(text, size, fx_param_or("earlier_reports", 0));
    FX_BOOL("record_kept", outcome.record_kept);
    FX_BOOL("locale_kept", outcome.locale_kept);
    if (fx_has_param("earlier_reports")) {
        fx_discard_output();
        fx_observe_leaks(print_another, NULL, fx_param("earlier_reports"), 0);
    }
    return fx_end();
}
