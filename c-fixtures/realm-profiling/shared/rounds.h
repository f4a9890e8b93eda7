/* Many operations of one kind, each with a request whose payload is its number. */
#ifndef TICKPROOF_REALM_ROUNDS_H
#define TICKPROOF_REALM_ROUNDS_H

#include "operation.h"

FX_SOURCE("rounds.c")

#pragma GCC visibility push(hidden)

enum { MOST_ROUNDS = 6000 };

/* What they are all made from. Prepare it first. */
extern operation round_prototype;
extern operation round_operations[MOST_ROUNDS];

/* Rounds differ in their processors, memory and size. Describing one calls nothing of the library. */
void round_describe(size_t round);
void round_submit(size_t round, bool is_profiled, realm_event_t wait_on);

typedef struct {
    size_t responses, answered, wrong_responses;
} round_answers;

/* Adds the responses so far to `totals`, and forgets them. */
void round_collect(round_answers *totals);
void round_observe(round_answers totals);

#pragma GCC visibility pop
#endif
