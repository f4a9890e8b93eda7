/* The steps of an accounting script that start threads, change their categories and make them work.
 * A fixture's global names are visible to the library, so none of them is a bare verb. */
#ifndef TICKPROOF_OMR_WORK_STEPS_H
#define TICKPROOF_OMR_WORK_STEPS_H

#include "query_steps.h"

FX_SOURCE("work_steps.c")

enum { RACERS = 4, LAPS = 10000, HANDOVERS_WANTED = 4000 };

/* The length of one stretch of work. */
extern int64_t stint_ns;
/* Works or pretends to, and returns for how long. */
int64_t spend_cpu(int64_t amount_ns);

/* The word may be "unjoinable". */
void create_step(actor *fresh);
void start_step(actor *fresh);
void attach_step(actor *self);
void detach_step(actor *self);
void enable_step(actor *self);
void flag_step(actor *self);
/* The word is the type: modify by default. */
void set_step(actor *subject);
void set_invalid_step(actor *subject);
/* The category is where the work belongs. The word may be "uncounted", "optional", or "long" for 200 days of it. */
void work_step(actor *self);
void gather_crowd_step(actor *self);
/* Odd ones first, so that the library's list of threads gets holes. */
void thin_crowd_step(actor *self);
/* Four threads change category while main asks. By the word, they are instead "attaching", "creating" brief threads,
 * or "meddling" with the category of the first. */
void race_step(actor *self);

#endif
