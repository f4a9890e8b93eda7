/* Prints a record with standard output sent to a file, and finds the ready-queue lines in it. */
#include "counters.h"

#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "guarded_heap.h"
#include "numeric_locale.h"

#if !defined(O_BINARY)
#define O_BINARY 0
#endif

enum { BLOCK_LINES = 7 };
static const char first_label[] = "- push average probe len";

/* Redirects the descriptor, not the stream, so that any way of writing is captured. */
static void capture(const char *path)
{
    fflush(stdout);
    const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_BINARY, 0600);
    if (file < 0 || dup2(file, STDOUT_FILENO) < 0) {
        fx_inconclusive("cannot send standard output to a file");
    }
    close(file);
}

static const char *captured(const char *path, size_t *size)
{
    static char text[1 << 20];
    fflush(stdout);
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        fx_inconclusive("cannot read the captured output");
    }
    *size = fread(text, 1, sizeof text - 1, file);
    fclose(file);
    return text;
}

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

/* Only lines that end in a newline count. */
static void observe_lines(const char *text, size_t size)
{
    int blocks = 0, taken = 0;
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

/* Earlier reports, of other counts: they must leave nothing behind. */
static void print_earlier(struct cfa_stats *stats, int64_t times)
{
    struct cfa_stats other;
    capture("earlier.txt");
    for (int64_t i = 0; i < times; i++) {
        cfa_stats_init(&other);
        fx_fill_counters(stats, "90,80,70,60,50,40,30,20");
        cfa_stats_tally(&other, stats);
        *stats = other;
        cfa_stats_print(stats, CFA_STATS_READY_Q, "Processor ", "earlier", stats);
    }
}

int main(int argc, char **argv)
{
    struct cfa_stats given = {0};
    fx_begin(argc, argv);
    const size_t padding = (size_t)fx_param_or("padding", 0);
    struct cfa_stats *stats = fx_guarded_record(padding);
    const size_t times = (size_t)fx_param_or("text_times", 1);
    const char *type = guarded_string(fx_has_param("text") ? fx_param_text("text") : "Cluster", times);
    const char *name = guarded_string(fx_has_param("text") ? fx_param_text("text") : "main", times);
    /* The id is only an address to show. */
    void *id = fx_guarded(8);
    fx_guarded_revoke(id, 8);

    if (fx_has_param("earlier_reports")) {
        print_earlier(stats, 50);
        const int64_t before = fx_heap_bytes();
        print_earlier(stats, fx_param("earlier_reports"));
        FX_INT("heap_growth", fx_heap_bytes() - before);
    }
    const bool stays_in_c = !fx_has_param("locale") || fx_param_or("only_in_environment", false);
    if (fx_has_param("locale")) {
        fx_enter_locale(fx_param_text("locale"));
    }
    if (stays_in_c) {
        setlocale(LC_NUMERIC, "C");
    }
    fx_fill_counters(&given, fx_param_text("counters"));
    *stats = given;

    fx_guard_heap();
    const bool between_markers = fx_param_or("between_markers", false);
    capture("report.txt");
    fputs(between_markers ? "before\n" : "", stdout);
    cfa_stats_print(stats, (int)fx_param_or("flags", CFA_STATS_READY_Q), type, name, fx_param_or("null_id", false) ? NULL : id);
    fputs(between_markers ? "after\n" : "", stdout);

    size_t size;
    const char *text = captured("report.txt", &size);
    observe_lines(text, size);
    FX_BOOL("record_kept", fx_same_counters(stats, &given) && fx_surroundings_intact(stats, padding));
    FX_BOOL("locale_kept", strcmp(setlocale(LC_NUMERIC, NULL), stays_in_c ? "C" : fx_param_text("locale")) == 0);
    return fx_end();
}
