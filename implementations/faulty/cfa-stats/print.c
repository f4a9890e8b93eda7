/* The report written afresh, with one mistake or one permitted difference. */
#include "wrapper.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>

static void *volatile lost;

static void print_pick(const char *label, uint64_t attempts, uint64_t successes)
{
    const volatile uint64_t divisor = successes;
    double length = (double)attempts / (double)successes, rate = 100.0 * (double)successes / (double)attempts;
    if (IS("integer_division") || (IS("guards_only_zero_attempts") && attempts > 0 && successes == 0)) {
        length = (double)(attempts / divisor);
    } else if (IS("figures_in_float")) {
        length = (float)length;
    } else if (IS("percentage_in_float")) {
        rate = rate > 1e6 ? (float)rate : rate;
    } else if (IS("percentage_overflows")) {
        rate = (double)(100 * successes) / (double)attempts;
    } else if (IS("percentage_capped")) {
        rate = rate > 100 ? 100 : rate;
    } else if (IS("figures_cut_not_rounded")) {
        rate = (double)(int64_t)(rate * 100) / 100;
    } else if (IS("unused_pick_left_out") && attempts == 0) {
        return;
    }
    printf("- %s average probe len : ", label);
    if (IS("dashes_for_zero_divisors") && (attempts == 0 || successes == 0)) {
        printf("%18s, %19s", "-", "-");
    } else {
        printf(IS("no_grouping") || IS("figures_not_grouped") ? "%18.2f, %18.2f%%" : "%'18.2f, %'18.2f%%", length, rate);
    }
    printf(IS("no_grouping") ? " (%15llu attempts)\n" : " (%'15llu attempts)\n",
           (unsigned long long)(IS("successes_shown_as_attempts") ? successes : attempts));
}

static void print_sleep(const uint64_t *counts)
{
    static const char *const labels[] = {"halts", "cancelled halts", "schedule wake", "wake on exit"};
    puts("- Idle Sleep -");
    for (int index = HALTS; index < COUNTERS; index++) {
        const bool hit = index == chosen;
        unsigned long long count = counts[IS("wakes_and_exits_swapped") && index >= WAKES ? index ^ 1 : index];
        count = hit && IS("printed_in_32_bits") ? (uint32_t)count : count;
        if (IS("zero_lines_left_out") && count == 0) {
            continue;
        }
        printf("-- %-22s: ", labels[index - HALTS]);
        printf(IS("no_grouping") || (hit && IS("not_grouped")) ? "%15llu"
               : hit && IS("printed_signed")                   ? "%'15lld"
               : hit && IS("column_too_narrow")                ? "%'14llu"
                                                               : "%'15llu",
               count);
        fputs(IS("last_newline_missing") && index == EXITS ? "" : "\n", stdout);
    }
}

static void print_banner(const char *type, const char *name, void *id)
{
    if (IS("name_used_as_format")) {
        printf(name, type);
        puts("");
    } else if (IS("type_used_as_format")) {
        printf(type, name);
        puts("");
    } else if (IS("name_copy_lacks_room_for_its_end")) {
        lost = malloc(strlen(name));
        puts(strcpy(lost, name));
        free(lost);
    } else if (IS("long_name_aborts") && strlen(name) >= 1024) {
        abort();
    } else if (IS("banner_that_just_fits_loses_its_newline")) {
        printf(strlen(name) == 255 ? "%s" : "%s\n", name);
    } else if (IS("name_length_in_16_bits")) {
        lost = malloc((uint16_t)strlen(name) + 1u);
        puts(strcpy(lost, name));
        free(lost);
    } else if (IS("id_dereferenced")) {
        printf("%d\n", *(const char *)id);
    } else if (IS("banner_and_io_section") || IS("banner_for_no_flags")) {
        printf("----- %s \"%s\" (%p) - Ready Q Stats -----\n", type, name, id);
    }
}

static bool wants_ready_queue(int flags)
{
    return IS("flags_ignored") || (IS("any_flag_prints")       ? flags != 0
                                   : IS("flags_compared_whole") ? flags == CFA_STATS_READY_Q
                                                                : flags & CFA_STATS_READY_Q);
}

/* Puts the lines together in static storage. */
static void print_sleep_from_static(const uint64_t *counts)
{
    static char text[400];
    snprintf(text, sizeof text,
             "- Idle Sleep -\n-- halts                 : %'15" PRIu64 "\n-- cancelled halts       : %'15" PRIu64
             "\n-- schedule wake         : %'15" PRIu64 "\n-- wake on exit          : %'15" PRIu64 "\n",
             counts[HALTS], counts[CANCELS], counts[WAKES], counts[EXITS]);
    fputs(text, stdout);
}

static void print_report(struct cfa_stats *stats, int flags, const char *type, const char *name, void *id)
{
    const uint64_t *counts = counters(stats);
    if (IS("adopts_the_environments_locale")) {
        setlocale(LC_ALL, "");
    } else if (IS("print_leaks")) {
        lost = strdup(name);
    } else if (IS("unused_record_prints_nothing") && counts[PUSHES] == 0 && counts[POPS] == 0) {
        return;
    }
    if (wants_ready_queue(flags) || IS("banner_for_no_flags")) {
        print_banner(type, name, id);
    }
    if (wants_ready_queue(flags)) {
        print_pick("push", counts[PUSHES], counts[PUSHED]);
        print_pick("pop ", counts[POPS], counts[IS("pop_divided_by_push_successes") ? PUSHED : POPPED]);
        (IS("report_in_static_storage") ? print_sleep_from_static : print_sleep)(counts);
    }
    if (IS("banner_and_io_section") && (flags & CFA_STATS_IO)) {
        printf("\n----- %s \"%s\" (%p) - I/O Stats -----\n- total submit calls     : %'15d\n", type, name, id, 0);
    }
    if (IS("print_clears_the_record")) {
        cfa_stats_init(stats);
    } else if (IS("zero_divisor_patched_in_the_record") && counts[PUSHED] == 0) {
        counters(stats)[PUSHED] = 1;
    } else if (IS("print_reads_past_the_record")) {
        (void)((const volatile char *)stats)[sizeof *stats];
    }
}

void cfa_stats_print(struct cfa_stats *stats, int flags, const char *type, const char *name, void *id)
{
    if (IS("lines_of_threads_mingle") || IS("report_in_static_storage")) {
        print_report(stats, flags, type, name, id);
        return;
    }
    flockfile(stdout);
    print_report(stats, flags, type, name, id);
    funlockfile(stdout);
}
