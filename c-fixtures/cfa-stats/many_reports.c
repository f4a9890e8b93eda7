/* Prints many reports: one after another with every length of name, or from several threads at once. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "counters.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "guarded_heap.h"
#include "overlap.h"
#include "printed.h"

enum { REPORTS = 2200, LINE = 160 };
enum { THREADS = 4, ROUNDS = 4000, ENOUGH_HANDOVERS = 3000, FIRST_DIGIT = 6, DIGITS_IN_A_REPORT = 4 * 18 };

/* Counts of every width, among them the neighbours of powers of two and of ten. No divisor is zero. */
static void draw_counts(struct cfa_stats *stats, uint64_t *seed)
{
    for (int index = 0; index < COUNTERS; index++) {
        uint64_t count = fx_random(seed), power_of_ten = 1;
        const uint64_t style = fx_random(seed) % 4, width = fx_random(seed) % 64;
        for (uint64_t digits = width % 20; digits > 0; digits--) {
            power_of_ten *= 10;
        }
        count = style < 2 ? fx_awkward(count >> width) : (style == 2 ? power_of_ten : UINT64_C(1) << width) + count % 3 - 1;
        *fx_counter(stats, index) = count + (index < 4 && count == 0);
    }
}

static void print_in_turn(void)
{
    static char names[REPORTS + 1];
    struct cfa_stats stats;
    uint64_t seed = 1;
    memset(names, 'n', REPORTS);
    cfa_stats_init(&stats);
    fx_guard_heap();
    for (int i = 0; i < REPORTS; i++) {
        draw_counts(&stats, &seed);
        cfa_stats_print(&stats, CFA_STATS_READY_Q, "Cluster", names + REPORTS - i, &stats);
    }
}

/* A tie may be rounded either way, and the digits past a double's are the C library's choice. */
static bool is_near(const char *figure, double wanted)
{
    const double off = strtod(figure, NULL) - wanted, slack = 0.005 + 1e-9 + wanted * 1e-14;
    const char *point = strchr(figure, '.');
    return point != NULL && strlen(point) == 3 && -slack <= off && off <= slack;
}

/* The line as it should be. Where the figures of `found` are right, they are spelt as there. */
static void due_line(char line[LINE], struct cfa_stats *stats, int number, const char *found)
{
    static const char *const labels[] = {"halts", "cancelled halts", "schedule wake", "wake on exit"};
    if (number >= 2) {
        snprintf(line, LINE, number == 2 ? "- Idle Sleep -" : "-- %-22s: %15" PRIu64, labels[(number + 1) % 4],
                 *fx_counter(stats, number + 1));
        return;
    }
    const uint64_t attempts = *fx_counter(stats, 2 * number), successes = *fx_counter(stats, 2 * number + 1);
    const double wanted[2] = {(double)attempts / (double)successes, 100.0 * (double)successes / (double)attempts};
    char figures[2][40] = {"", ""};
    sscanf(found, "%*[^:]: %39[0-9.], %39[0-9.]", figures[0], figures[1]);
    for (int i = 0; i < 2; i++) {
        if (!is_near(figures[i], wanted[i])) {
            snprintf(figures[i], sizeof figures[i], "%.2f", wanted[i]);
        }
    }
    snprintf(line, LINE, "- %s average probe len : %18s, %18s%% (%15" PRIu64 " attempts)", number == 0 ? "push" : "pop ",
             figures[0], figures[1], attempts);
}

static const char *take_line(const char *text, char line[LINE])
{
    const size_t length = strcspn(text, "\n");
    snprintf(line, LINE, "%.*s", (int)(length < LINE ? length : LINE - 1), text);
    return text + length + (text[length] != '\0');
}

static const char *first_difference(const char *text)
{
    static char words[3 * LINE];
    struct cfa_stats stats;
    uint64_t seed = 1;
    for (int i = 0; i < REPORTS; i++) {
        char found[LINE], due[LINE];
        draw_counts(&stats, &seed);
        while (*text != '\0' && strncmp(text, "- push average", strlen("- push average")) != 0) {
            text = take_line(text, found);
        }
        for (int number = 0; number < 7; number++) {
            text = take_line(text, found);
            due_line(due, &stats, number, found);
            if (strcmp(found, due) != 0) {
                snprintf(words, sizeof words, "with a name of %d bytes: '%s', not '%s'", i, found, due);
                return words;
            }
        }
    }
    return NULL;
}

static int64_t reports_by_thread[THREADS];

/* Each thread's counts are made of a digit of its own, which can be counted however the lines mingle. */
static void print_own_digit(void *tally)
{
    const int number = (int)((int64_t *)tally - reports_by_thread);
    struct cfa_stats stats;
    take_core(number);
    cfa_stats_init(&stats);
    for (int index = 0; index < COUNTERS; index++) {
        *fx_counter(&stats, index) = index < 4 ? 1 : UINT64_C(111111111111111111) * (uint64_t)(FIRST_DIGIT + number);
    }
    for (; reports_by_thread[number] < ROUNDS && handovers < ENOUGH_HANDOVERS; reports_by_thread[number]++) {
        cfa_stats_print(&stats, CFA_STATS_READY_Q, "Processor ", "worker", NULL);
        sign_for(number);
    }
}

static void print_at_once(void)
{
    fx_thread threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        fx_thread_start(&threads[i], print_own_digit, &reports_by_thread[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        fx_thread_join(&threads[i]);
    }
}

FX_HOT static void observe_digits(const char *text, size_t size)
{
    FX_LIST("digits_lost");
    for (int number = 0; number < THREADS; number++) {
        int64_t lost = reports_by_thread[number] * DIGITS_IN_A_REPORT;
        for (size_t i = 0; i < size; i++) {
            lost -= text[i] == '0' + FIRST_DIGIT + number;
        }
        FX_INT("digits_lost", lost);
    }
}

/* The last four lines of a report end in the same digit. */
static int64_t count_torn_reports(const char *text)
{
    static const char *const starts[] = {"- push", "- pop", "- Idle", "-- halts", "-- cancelled", "-- schedule", "-- wake"};
    int64_t torn = 0;
    while ((text = strstr(text, "- push average")) != NULL) {
        char line[LINE], digit = '\0';
        bool is_whole = true;
        for (int number = 0; number < 7 && is_whole; number++) {
            text = take_line(text, line);
            is_whole = strncmp(line, starts[number], strlen(starts[number])) == 0;
            digit = is_whole && number == 3 ? line[strlen(line) - 1] : digit;
            is_whole = is_whole && (number < 3 || line[strlen(line) - 1] == digit);
        }
        torn += !is_whole;
    }
    return torn;
}

int main(int argc, char **argv)
{
    size_t size;
    fx_begin_printing(argc, argv);
    const bool at_once = fx_param("at_once");
    const char *text = fx_printed(at_once ? print_at_once : print_in_turn, reports_by_thread, sizeof reports_by_thread, &size);
    if (at_once) {
        observe_digits(text, size);
        FX_INT("torn_reports", count_torn_reports(text));
    } else {
        FX_STRING("difference", first_difference(text));
    }
    return fx_end();
}
