/* Scheduler counters, modelled on the statistics of the Cforall runtime as of June 2020. Every
 * processor counts in a record of its own, and records are tallied into their cluster's. */
#ifndef CFA_STATS_H
#define CFA_STATS_H

#include <stdint.h>

#ifdef __cplusplus
#define CFA_STATS_ALIGNED alignas(8)
extern "C" {
#elif defined(__GNUC__) || defined(__xlC__)
#define CFA_STATS_ALIGNED __attribute__((aligned(8))) /* C99 has no _Alignas. */
#else
#define CFA_STATS_ALIGNED _Alignas(8)
#endif

/* Sections of the report. */
enum { CFA_STATS_READY_Q = 1, CFA_STATS_IO = 2 };

struct cfa_stats_pick {
    CFA_STATS_ALIGNED uint64_t attempt; /* Some 32-bit systems would align it too loosely for atomics. */
    uint64_t success;
};

/* 64 bytes, aligned to 8. An implementation's own header may extend it with more counters, anywhere
 * in the record. Init and tally then treat those as they do these. */
struct cfa_stats {
    struct {
        struct {
            struct cfa_stats_pick push, pop;
        } pick;
        struct {
            uint64_t halts;   /* a processor began to go idle */
            uint64_t cancels; /* it found work after all */
            uint64_t wakes;   /* an idle processor was woken for work */
            uint64_t exits;   /* an idle processor was woken to terminate */
        } sleep;
    } ready;
};

/* Sets every counter to zero. */
void cfa_stats_init(struct cfa_stats *stats);

/* Adds each counter of `proc` to the same counter of `cltr`, modulo 2^64. Threads may tally into
 * one `cltr` at once. `proc` is another record, which nothing else is using. An implementation
 * either always leaves `proc` as it was, or always zeroes all of it. */
void cfa_stats_tally(struct cfa_stats *cltr, struct cfa_stats *proc);

/* Writes a report to standard output and leaves the record alone. Flags of 0 print nothing, and
 * unknown bits are ignored. CFA_STATS_READY_Q prints these lines together, in printf's notation:
 *
 *     - push average probe len : %'18.2f, %'18.2f%% (%'15llu attempts)
 *     - pop  average probe len : %'18.2f, %'18.2f%% (%'15llu attempts)
 *     - Idle Sleep -
 *     -- halts                 : %'15llu
 *     -- cancelled halts       : %'15llu
 *     -- schedule wake         : %'15llu
 *     -- wake on exit          : %'15llu
 *
 * A pick's figures are attempt / success, 100 * success / attempt, and attempt. Where a divisor is
 * zero, any text may stand for the first two. Digit grouping (the ' flag) is optional. So are an
 * I/O section and a banner, which may show the strings `type` and `name` and the address `id`. */
void cfa_stats_print(struct cfa_stats *stats, int flags, const char *type, const char *name, void *id);

#ifdef __cplusplus
}
#endif

#endif
