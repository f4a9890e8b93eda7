/* The least that conforms to cfa-stats. */
#include <cfa_stats.h>

#include <stdio.h>
#include <string.h>

void cfa_stats_init(struct cfa_stats *stats)
{
    memset(stats, 0, sizeof *stats);
}

#define TALLY(counter) __atomic_fetch_add(&cltr->ready.counter, proc->ready.counter, __ATOMIC_RELAXED)

void cfa_stats_tally(struct cfa_stats *cltr, struct cfa_stats *proc)
{
    TALLY(pick.push.attempt);
    TALLY(pick.push.success);
    TALLY(pick.pop.attempt);
    TALLY(pick.pop.success);
    TALLY(sleep.halts);
    TALLY(sleep.cancels);
    TALLY(sleep.wakes);
    TALLY(sleep.exits);
}

static void print_pick(const char *label, const struct cfa_stats_pick *pick)
{
    const double attempts = (double)pick->attempt, successes = (double)pick->success;
    printf("- %-4s average probe len : %18.2f, %18.2f%% (%15llu attempts)\n", label, attempts / successes,
           100 * successes / attempts, (unsigned long long)pick->attempt);
}

static void print_count(const char *label, unsigned long long count)
{
    printf("-- %-21s : %15llu\n", label, count);
}

void cfa_stats_print(struct cfa_stats *stats, int flags, const char *type, const char *name, void *id)
{
    (void)type, (void)name, (void)id;
    if (!(flags & CFA_STATS_READY_Q)) {
        return;
    }
    print_pick("push", &stats->ready.pick.push);
    print_pick("pop", &stats->ready.pick.pop);
    puts("- Idle Sleep -");
    print_count("halts", stats->ready.sleep.halts);
    print_count("cancelled halts", stats->ready.sleep.cancels);
    print_count("schedule wake", stats->ready.sleep.wakes);
    print_count("wake on exit", stats->ready.sleep.exits);
    fflush(stdout);
}
