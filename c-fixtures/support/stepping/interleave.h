/* Makes a race happen instead of waiting for it. One call is halted between two of its instructions
 * while a rival call runs on another thread, just as a scheduler might do it. That opens a window
 * of one instruction and defeats a compare-and-swap a thousand times in a row, even on one core.
 * A rival that blocks on a lock is left waiting, so every correct library passes.
 * A single instruction cannot be split: a plain `add` to memory needs the real overlap of overlap.h. */
#ifndef TICKPROOF_STEPPING_INTERLEAVE_H
#define TICKPROOF_STEPPING_INTERLEAVE_H

#include "fixture.h"

FX_SOURCE("interleave.c")

typedef struct {
    void (*prepare)(void); /* Before each trial. */
    void (*subject)(void); /* Once in each trial. Keep it to the library's call: a step costs microseconds. */
    void (*rival)(void);   /* Up to `most_rivals` times in each trial, always on one other thread. */
    bool (*holds)(void);   /* After each trial, when both have returned. */
    size_t most_rivals;
} fx_race;

/* Tries many schedules. Returns NULL, or words for the first after which `holds` was false.
 * The work is bounded in CPU time, so a busy machine only makes it slower.
 * Keeps the calling thread on one core, and skips the case where fx_require_stepping does. */
const char *fx_interleave(const fx_race *race);

#endif
