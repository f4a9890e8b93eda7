/* Mistakes that show only in a real caller's process. */
#include "wrapper.h"

#include <errno.h>
#include <sys/stat.h>

#include "../untidy.h"

static _Thread_local struct cfa_stats *initialised_here[2];
static pid_t first_process;

void cfa_stats_init(struct cfa_stats *stats)
{
    static __typeof__(&cfa_stats_init) real;
    real = real != NULL ? real : REAL(cfa_stats_init);
    initialised_here[0] = initialised_here[1];
    initialised_here[1] = stats;
    first_process = first_process == 0 ? getpid() : first_process;
    real(stats);
}

/* The folder has a link for each thread, and two more. */
static bool had_one_thread_at_first(void)
{
    static nlink_t links;
    struct stat tasks;
    if (links == 0) {
        links = stat("/proc/self/task", &tasks) == 0 ? tasks.st_nlink : 1;
    }
    return links == 3;
}

void cfa_stats_tally(struct cfa_stats *cltr, struct cfa_stats *proc)
{
    static __typeof__(&cfa_stats_tally) real;
    real = real != NULL ? real : REAL(cfa_stats_tally);
    if ((IS("records_known_to_one_thread") && initialised_here[1] == NULL) ||
        (IS("process_id_cached") && first_process != getpid())) {
        return;
    }
    if (IS("one_thread_at_first_means_always") && had_one_thread_at_first()) {
        for (int index = 0; index < COUNTERS; index++) {
            ((volatile uint64_t *)counters(cltr))[index] += counters(proc)[index];
        }
        return;
    }
    real(cltr, proc);
}

__attribute__((noinline)) static void use_stack(size_t kib)
{
    volatile char report[kib << 10];
    for (size_t at = sizeof report; at > 0; at -= 1024) {
        report[at - 1] = 0;
    }
}

void cfa_stats_print(struct cfa_stats *stats, int flags, const char *type, const char *name, void *id)
{
    static __typeof__(&cfa_stats_print) real;
    static int slots_lost;
    static bool has_met_an_error;
    real = real != NULL ? real : REAL(cfa_stats_print);
    slots_lost += flags == 0;
    if ((IS("stale_errno_stops_print") && errno != 0) || (IS("silent_print_loses_a_slot") && slots_lost > 1024)) {
        return;
    }
    if (IS("write_error_is_final") && has_met_an_error) {
        return;
    }
    if (IS("megabyte_on_the_stack")) {
        use_stack(1024);
    } else if (IS("name_copied_to_the_stack") && name != NULL) {
        use_stack(strlen(name) / 1024 + 1);
    }
    const locale_t callers = uselocale(IS("thread_locale_ignored") ? LC_GLOBAL_LOCALE : (locale_t)0);
    real(stats, flags, type, name, id);
    uselocale(callers);
    has_met_an_error |= IS("write_error_is_final") && (fflush(stdout) != 0 || ferror(stdout));
    be_untidy();
}
