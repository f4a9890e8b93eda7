/* Memory errors in front of a conforming cfa_stats_print. None changes a result, so only a memory
 * checker shows them, and each is reached by one case of cfa-stats::report::name. */
#include "../faulty/fault.h"

#include <cfa_stats.h>
#include <limits.h>

static volatile int sink;

static void read_past_a_block(void)
{
    volatile char *volatile block = calloc(5, 1);
    sink = block[5];
    free((char *)block);
}

static void lose_a_block(void)
{
    static void *volatile lost;
    /* Several, because a stale register can make the last one look reachable. */
    for (int i = 0; i < 8; i++) {
        lost = malloc(24);
    }
    lost = lost == NULL ? lost : NULL;
}

/* Valgrind sees the first, and UndefinedBehaviorSanitizer the second. */
static void use_undefined_values(void)
{
    volatile int *volatile fresh = malloc(sizeof *fresh);
    if (*fresh == 1) {
        sink = 0;
    }
    free((int *)fresh);
    sink = INT_MAX;
    sink = sink + 1;
}

void cfa_stats_print(struct cfa_stats *stats, int flags, const char *type, const char *name, void *id)
{
    if (name[0] == '\0') {
        read_past_a_block();
    } else if (strlen(name) > 1000) {
        lose_a_block();
    } else if (id == NULL) {
        use_undefined_values();
    }
    REAL(cfa_stats_print)(stats, flags, type, name, id);
}
