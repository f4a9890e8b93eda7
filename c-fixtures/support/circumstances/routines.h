/* Routines: short uses of an API that check their own answers. An API describes them once, and the circumstances
 * and the ledger then make, use and release its objects in every way that they need. See docs/writing-cases.md. */
#ifndef TICKPROOF_CIRCUMSTANCES_ROUTINES_H
#define TICKPROOF_CIRCUMSTANCES_ROUTINES_H

#include "fixture.h"

FX_SOURCE("routines.c")

typedef struct fx_routine fx_routine;

/* One pass through a routine: `make`, then `use` as often as it asks, then `release`. */
typedef struct {
    const fx_routine *routine;
    size_t number; /* No other life of this routine has it. Derive the inputs from it, so that mixed-up lives show. */
    int uses;      /* So far. */
    void *state;   /* `state_size` bytes, zero at first. */
} fx_life;

struct fx_routine {
    const char *name;
    size_t state_size;
    /* Any of the three may be NULL. Each may run on another thread, beside steps of other lives. */
    void (*make)(fx_life *life);
    bool (*use)(fx_life *life); /* Whether it wants another call. */
    void (*release)(fx_life *life);
    bool is_error;        /* It takes an error path. */
    bool keeps_to_thread; /* The contract ties its steps to one thread. */
    bool only_if_named;   /* It is slow, or changes the library for good. */
};

typedef struct {
    const fx_routine *routines;
    size_t count;
    /* All optional. `prepare` sets up the fixture's own state, and does not call the library. */
    void (*prepare)(void);
    void (*conclude)(void);
    /* Around a thread's use of the library. */
    void (*enter_thread)(void);
    void (*leave_thread)(void);
    /* Has the library call `body`, and returns after that. */
    void (*call_back)(void (*body)(void));
} fx_routine_set;

/* At file scope, with no semicolon. */
#define FX_ROUTINES(set) \
    __attribute__((constructor)) static void announce_routines(void) { fx_api_routines = &(set); }
extern const fx_routine_set *fx_api_routines;

/* Unless `holds`, ends the case as a failure that says this. `life` may be NULL. */
void fx_demand(const fx_life *life, bool holds, const char *format, ...);

/* Poisoned memory for the library to read or write. Under the circumstance `misaligned` it is aligned to `alignment`
 * and to nothing larger. */
void *fx_buffer(const fx_life *life, size_t size, size_t alignment);
void fx_buffer_free(void *buffer);

#endif
