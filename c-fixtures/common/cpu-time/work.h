/* Work whose least cost is known without a CPU clock.
 *
 * It is done in equal spells, each timed by the monotonic clock. A busy machine stretches some spells, but none needs
 * less CPU than the quickest took. So their number times the quickest is a floor that holds under any load. */
#ifndef TICKPROOF_CPU_WORK_H
#define TICKPROOF_CPU_WORK_H

#include "fixture.h"

FX_SOURCE("work.c")

typedef enum { IN_USER_MODE, IN_KERNEL } cpu_mode;

/* Set `mode`, and leave the rest zero. */
typedef struct {
    cpu_mode mode;
    int64_t rounds, spells, quickest_ns, earlier_ns;
} cpu_effort;

/* Does one more spell. Gives the CPU time that all spells so far must have cost, which is 0 until that is certain. */
int64_t cpu_spell(cpu_effort *effort);
/* Works until at least this much CPU time must have been used, and says how much. */
int64_t cpu_work(cpu_mode mode, int64_t amount_ns);
bool cpu_can_work_in_kernel(void);

/* The step of fx_wall_ns, or the cost of reading it. */
int64_t cpu_wall_step_ns(void);

#endif
