/* One view of every interface to a system's CPU clocks. Each API's clocks.c defines the table. */
#ifndef TICKPROOF_CPU_CLOCKS_H
#define TICKPROOF_CPU_CLOCKS_H

#include "fixture.h"

FX_SOURCE("choose.c")

typedef enum { OF_THREAD, OF_PROCESS, OF_CHILDREN } cpu_scope;

typedef struct {
    int64_t total_ns;
    int64_t user_ns; /* Both parts are 0 for a clock that has none. */
    int64_t system_ns;
    bool is_malformed; /* A negative field, or a fraction of a whole second or more. */
    bool wrote_on_failure;
} cpu_reading;

enum { FAILED_WITHOUT_ERROR = -1 };

typedef struct {
    const char *name;
    cpu_scope scope;
    /* Gives 0, the system's error number, or FAILED_WITHOUT_ERROR. */
    int (*read)(cpu_reading *reading);
    /* It counts in a unit that is not time, and is scaled by a stretch of work when it is chosen. */
    bool counts_cycles;
} cpu_clock;

/* The finest of each scope comes first. Ends at a NULL name. */
extern const cpu_clock cpu_clocks[];

bool cpu_answers(const cpu_clock *clock);
/* The clock that the parameter `clock` names. If the system refuses it, this observes how, and ends the fixture. */
const cpu_clock *cpu_chosen(void);
/* The first clock of that scope that answers in units of time, apart from `except`. NULL if there is none. */
const cpu_clock *cpu_peer(cpu_scope scope, const cpu_clock *except);

/* Reads a clock that has answered before. If it fails now, that is observed and the fixture ends. */
cpu_reading cpu_read(const cpu_clock *clock);
int64_t cpu_total_ns(const cpu_clock *clock);

/* That many of the parameter `tick_ns`. */
int64_t cpu_ticks_ns(int count);
void cpu_sleep_ticks(int count);

#endif
