/* The leak check: heap, mappings, descriptors, threads, kernel timers and thread keys. */
#ifndef TICKPROOF_LEDGER_LEAKS_H
#define TICKPROOF_LEDGER_LEAKS_H

#include "fixture.h"

FX_SOURCE("leaks.c")

/* What `rounds` calls add once the library has settled. Observed as `heap_growth` and `descriptor_growth`. */
typedef struct {
    int64_t heap_bytes, descriptors;
} fx_growth;

/* Calls `round` again and again, and observes `leaks`: what kept growing, in words, or "".
 *
 * It warms up for `rounds` calls, and for the parameter `warm_up_ms` of CPU time. Then it measures windows that each
 * double the number of calls, and stops once everything has stood still in some window. A leak grows in them all.
 * A pool or a cache passes if it is full after 16 * `rounds` calls, or after up to 131,072 that fit in 0.7 s of CPU time.
 * A helper thread gets a second to release what is left.
 *
 * Each round may keep `allowed_bytes` of memory, which is usually 0. A round must give back what the fixture itself
 * takes, so it cannot call fx_guarded. Do not combine this with fx_guard_heap. */
fx_growth fx_observe_leaks(void (*round)(void *), void *argument, int64_t rounds, int64_t allowed_bytes);

/* Optional: the same calls without whatever makes a round slow. It fills pools that the windows could not. */
extern void (*fx_cheaper_round)(void *);

#endif
