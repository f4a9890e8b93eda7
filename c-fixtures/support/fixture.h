/* What every fixture uses: parameters in, named observations out. See docs/writing-cases.md. */
#ifndef TICKPROOF_FIXTURE_H
#define TICKPROOF_FIXTURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "fx_memory.h"
#include "fx_thread.h"

/* On a line of its own: links this source, found as an #include in quotes is, into the fixture. */
#define FX_SOURCE(path)

/* Before a function that works in bulk and never calls the library. The rest of a fixture stays unoptimised. */
#if defined(__GNUC__) && !defined(__clang__)
#define FX_HOT __attribute__((optimize("O2")))
#else
#define FX_HOT
#endif

/* The first call in main. */
void fx_begin(int argc, char **argv);
/* Writes the end marker, so an early exit cannot pass. Return its result from main. */
int fx_end(void);

/* Each ends the process. Never call one because of what the library answered. */
/* The case does not apply to this target or this library. */
_Noreturn void fx_skip(const char *reason);
/* The case applies, but cannot be judged on this machine. `remedy` says how to get it judged. */
_Noreturn void fx_gap(const char *reason, const char *remedy);
/* The machine could not set the measurement up this time. */
_Noreturn void fx_inconclusive(const char *reason);
/* The case or the fixture has a mistake, such as an unknown scenario. */
_Noreturn void fx_broken(const char *what, const char *detail);

/* False if the library lacks `function`. A fixture may then leave an observation out, and only
 * the cases that need that observation come out as `missing`. */
bool fx_provides(const char *function);

/* Parameters. Without a fallback, an absent one is a mistake in the case. */
bool fx_has_param(const char *name);
int64_t fx_param(const char *name); /* Also reads true and false. */
int64_t fx_param_or(const char *name, int64_t fallback);
uint64_t fx_param_unsigned(const char *name);
double fx_param_real(const char *name);
const char *fx_param_text(const char *name); /* A list arrives joined by commas. */
bool fx_param_is(const char *name, const char *value);
bool fx_param_lists(const char *name, const char *item); /* Whether the list has this item. */

/* The case's input: read-only, with no terminator, ending at a guard page. */
const void *fx_input(size_t *size);
/* For a fixture that builds the library's input itself: a failure then shows these bytes. No check reads them. */
void fx_given(const void *data, size_t size);

/* Observations. Names are string literals, because the harness reads them from the source.
 * A name is observed once, unless FX_LIST made it a list: then each observation appends. */
#define FX_INT(name, value) fx_observe_int(FX_HERE, name, (int64_t)(value))
#define FX_UINT(name, value) fx_observe_uint(FX_HERE, name, (uint64_t)(value))
#define FX_REAL(name, value) fx_observe_real(FX_HERE, name, (double)(value))
#define FX_BOOL(name, value) fx_observe_bool(FX_HERE, name, (value) ? true : false)
#define FX_TEXT(name, data, size) fx_observe_text(FX_HERE, name, data, size)
#define FX_STRING(name, string) fx_observe_string(FX_HERE, name, string) /* NULL gives none. */
#define FX_HEX(name, data, size) fx_observe_hex(FX_HERE, name, data, size)
#define FX_NONE(name) fx_observe_string(FX_HERE, name, NULL)
#define FX_LIST(name) fx_observe_list(FX_HERE, name)
/* Observations up to fx_close_record are the record's fields. Records nest, on one thread. */
#define FX_RECORD(name) fx_open_record(FX_HERE, name)
void fx_close_record(void);

/* Trades crash safety for speed, for a fixture that writes millions of observations. */
void fx_buffer_observations(void);

/* The next number of a seeded sequence that is the same on every platform. */
uint64_t fx_random(uint64_t *state);
/* Leaves most numbers as they are. The rest keep their width, and get what chance never gives: a low part that is all
 * zeros or all ones, or equal halves. The same number always gives the same. */
uint64_t fx_awkward(uint64_t number);

#define FX_HERE __FILE__, __LINE__
void fx_observe_int(const char *file, int line, const char *name, int64_t value);
void fx_observe_uint(const char *file, int line, const char *name, uint64_t value);
void fx_observe_real(const char *file, int line, const char *name, double value);
void fx_observe_bool(const char *file, int line, const char *name, bool value);
void fx_observe_text(const char *file, int line, const char *name, const void *data, size_t size);
void fx_observe_string(const char *file, int line, const char *name, const char *string);
void fx_observe_hex(const char *file, int line, const char *name, const void *data, size_t size);
void fx_observe_list(const char *file, int line, const char *name);
void fx_open_record(const char *file, int line, const char *name);

#endif
