/* The steps of an accounting script that ask for the totals, or disturb the asking. */
#ifndef TICKPROOF_OMR_QUERY_STEPS_H
#define TICKPROOF_OMR_QUERY_STEPS_H

#include "step.h"

FX_SOURCE("query_steps.c")

/* OMR does not write a user-defined total of zero, so those start as zeros unless the word is "poisoned". */
intptr_t ask_for_totals(J9ThreadsCpuUsage *usage);
void query_step(actor *self);
void query_often_step(actor *self);
void query_while_off_step(actor *self);
void query_without_clocks_step(actor *self);
void measure_leaks_step(actor *self);
void pause_briefly_step(actor *self);
/* Sixty days are more than 32 bits of milliseconds. */
void age_step(actor *self);
void set_date_back_step(actor *self);
void recover_step(actor *self);
/* A signal ends main's query at its timestamp, and then `other` tries one. */
void abandon_query_step(actor *other);

#endif
