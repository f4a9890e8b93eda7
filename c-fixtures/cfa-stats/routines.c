/* Short uses of cfa_stats.h, for the circumstances and the ledger. */
#include "counters.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "circumstances/routines.h"

enum { TALLIES = 3, REPORT_ROOM = 1 << 16, BLOCK_ROOM = 512 };

typedef struct {
    struct cfa_stats *cluster, *processor;
} records;

static struct cfa_stats *new_record(const fx_life *life)
{
    struct cfa_stats *stats = fx_buffer(life, sizeof *stats, _Alignof(struct cfa_stats));
    cfa_stats_init(stats);
    for (int index = 0; index < COUNTERS; index++) {
        fx_demand(life, *fx_counter(stats, index) == 0, "init left %s at %.0f", fx_counter_name(index),
                  (double)*fx_counter(stats, index));
    }
    return stats;
}

static void make_records(fx_life *life)
{
    records *self = life->state;
    self->cluster = new_record(life);
    self->processor = new_record(life);
}

static uint64_t count_for(const fx_life *life, int index)
{
    return ((uint64_t)life->number * COUNTERS + (uint64_t)index + 1) * 1000003;
}

static void demand_sums(const fx_life *life, int tallies)
{
    const records *self = life->state;
    for (int index = 0; index < COUNTERS; index++) {
        const uint64_t sum = *fx_counter(self->cluster, index), due = (uint64_t)tallies * count_for(life, index);
        fx_demand(life, sum == due, "after %d tallies %s is %.0f, not %.0f", tallies, fx_counter_name(index),
                  (double)sum, (double)due);
    }
}

static bool tally(fx_life *life)
{
    const records *self = life->state;
    for (int index = 0; index < COUNTERS; index++) {
        *fx_counter(self->processor, index) = count_for(life, index);
    }
    cfa_stats_tally(self->cluster, self->processor);
    demand_sums(life, life->uses + 1);
    return life->uses + 1 < TALLIES;
}

static void release_records(fx_life *life)
{
    const records *self = life->state;
    fx_buffer_free(self->cluster);
    fx_buffer_free(self->processor);
}

static void check_and_release(fx_life *life)
{
    demand_sums(life, TALLIES);
    release_records(life);
}

#if defined(_WIN32)

/* A DLL may have a C runtime of its own, whose output cannot be read back between calls. */
static void capture_output(void)
{
}

static bool print_report(fx_life *life)
{
    (void)life;
    fx_skip("reports cannot be read back one by one on Windows");
}

#define print_oddities print_report
#define print_elsewhere print_report

#else

static int captured = -1;

/* Each call starts a new file. */
static void capture_output(void)
{
    if (captured >= 0) {
        close(captured);
        unlink("reports.txt");
    }
    const int file = open("reports.txt", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    captured = open("reports.txt", O_RDONLY);
    if (file < 0 || captured < 0 || dup2(file, STDOUT_FILENO) < 0) {
        fx_inconclusive("cannot send standard output to a file");
    }
    close(file);
}

/* Widths are judged elsewhere. With a separator of several bytes, C libraries pad differently. */
static char *without_spaces(char *text)
{
    char *out = text;
    for (const char *next = text; *next != '\0'; next++) {
        *out = *next;
        out += *next != ' ';
    }
    *out = '\0';
    return text;
}

static const char *newly_printed(void)
{
    static char text[REPORT_ROOM];
    fflush(stdout);
    const ssize_t size = read(captured, text, sizeof text - 1);
    text[size < 0 ? 0 : size] = '\0';
    return without_spaces(text);
}

#define BLOCK(flag) \
    "-pushaverageprobelen:%" flag ".2f,%" flag ".2f%%(%" flag "lluattempts)\n" \
    "-popaverageprobelen:%" flag ".2f,%" flag ".2f%%(%" flag "lluattempts)\n-IdleSleep-\n" \
    "--halts:%" flag "llu\n--cancelledhalts:%" flag "llu\n--schedulewake:%" flag "llu\n--wakeonexit:%" flag "llu\n"

static char *write_block(char block[BLOCK_ROOM], bool groups, const unsigned long long counts[COUNTERS])
{
    snprintf(block, BLOCK_ROOM, groups ? BLOCK("'") : BLOCK(""), (double)counts[0] / (double)counts[1],
             100.0 * (double)counts[1] / (double)counts[0], counts[0], (double)counts[2] / (double)counts[3],
             100.0 * (double)counts[3] / (double)counts[2], counts[2], counts[4], counts[5], counts[6], counts[7]);
    return without_spaces(block);
}

/* A library that does not group digits may follow the locale's decimal point, or keep to C's. */
static bool shows_counts(const char *report, const unsigned long long counts[COUNTERS])
{
    char block[BLOCK_ROOM];
    if (strstr(report, write_block(block, true, counts)) != NULL) {
        return true;
    }
    if (fx_param_or("groups_digits", false)) {
        return false;
    }
    if (strstr(report, write_block(block, false, counts)) != NULL) {
        return true;
    }
    for (char *comma = strchr(block, ','); comma != NULL; comma = strchr(comma + 1, ',')) {
        const bool follows_the_decimals = comma[-3] == '.';
        *comma = follows_the_decimals ? ',' : '.';
    }
    return strstr(report, block) != NULL;
}

static bool print_report(fx_life *life)
{
    const records *self = life->state;
    const unsigned long long unit = 1234567 + 2 * life->number + (size_t)life->uses;
    /* Only figures that are exact in binary are the same however they are rounded. */
    const unsigned pushes = fx_has_param("rounds_upward") ? 4 : 1250, pops = fx_has_param("rounds_upward") ? 8 : 5;
    const unsigned long long counts[COUNTERS] = {pushes * unit, unit, pops * unit, 4 * unit, unit + 1, 7, 999 * unit, 1000};
    char name[] = "Processor 1", type[] = "Cluster";
    for (int index = 0; index < COUNTERS; index++) {
        *fx_counter(self->cluster, index) = counts[index];
    }
    *self->processor = *self->cluster;
    cfa_stats_print(self->cluster, CFA_STATS_READY_Q | life->uses * CFA_STATS_IO, type, name, self->cluster);
    const char *report = newly_printed();
    char due[BLOCK_ROOM];
    fx_demand(life, shows_counts(report, counts), "spaces aside, the report is\n%.400s\nand not\n%s", report,
              write_block(due, true, counts));
    fx_demand(life, fx_same_counters(self->cluster, self->processor), "print changed the record");
    fx_demand(life, strcmp(name, "Processor 1") == 0 && strcmp(type, "Cluster") == 0, "print changed a string");
    return life->uses == 0;
}

/* The ways out of print that a library tends to take early. */
static bool print_oddities(fx_life *life)
{
    const records *self = life->state;
    char long_name[300] = "";
    cfa_stats_print(self->cluster, 0, "Cluster", "silent", NULL);
    fx_demand(life, newly_printed()[0] == '\0', "flags of 0 printed something");
    memset(long_name, 'n', sizeof long_name - 1);
    cfa_stats_print(self->cluster, CFA_STATS_READY_Q, "", long_name, NULL);
    cfa_stats_print(self->cluster, CFA_STATS_IO, "Cluster", "only I/O", NULL);
    cfa_stats_print(self->cluster, 1 << 8, "Cluster", "unknown flag", NULL);
    newly_printed();
    return false;
}

/* One report meets a standard output that takes nothing, and the next a new file. What the first left in a buffer may
 * still come out. */
static bool print_elsewhere(fx_life *life)
{
    const records *self = life->state;
    if (life->uses == 0) {
        dup2(captured, STDOUT_FILENO); /* It is open for reading only. */
        cfa_stats_print(self->cluster, CFA_STATS_READY_Q, "Cluster", "unheard", NULL);
        fflush(stdout);
        capture_output();
        clearerr(stdout);
        return true;
    }
    return print_report(life);
}

#endif

/* Only `records` may run on several threads at once: the others read standard output back. */
static const fx_routine routines[] = {
    {"records", sizeof(records), make_records, tally, check_and_release, .is_error = false},
    {"report", sizeof(records), make_records, print_report, release_records, .is_error = false},
    {"odd_reports", sizeof(records), make_records, print_oddities, release_records, .is_error = true},
    {"moved_output", sizeof(records), make_records, print_elsewhere, release_records, .only_if_named = true},
};

static const fx_routine_set set = {routines, sizeof routines / sizeof *routines, .prepare = capture_output};
FX_ROUTINES(set)
