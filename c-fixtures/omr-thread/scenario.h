/* What the fixtures share: choosing a scenario, and starting a thread through the library. */
#ifndef TICKPROOF_OMR_SCENARIO_H
#define TICKPROOF_OMR_SCENARIO_H

#include <thread_api.h>

#include "fixture.h"

FX_SOURCE("scenario.c")

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct {
    const char *name;
    void (*run)(void);
} scenario;

void run_scenario(const scenario *known, size_t count);
/* For a call that only sets the scene. Ends the fixture early, which fails the case. */
void must_succeed(intptr_t status, const char *call);
/* The default stack of 32 KiB leaves little room for the C library. */
enum { ROOMY_STACK = 256 * 1024 };

omrthread_attr_t joinable_attributes(uint32_t category);
omrthread_t create_joinable(uint32_t category, bool suspended, omrthread_entrypoint_t body, void *argument);
/* Whether the gate opens within about this long. */
bool opens_within_ms(fx_gate *gate, int64_t patience_ms);
/* The least that the heap grows in a batch of rounds. A leak shows in every batch; a cache fills once. */
int64_t steady_heap_growth(void (*round)(void), int rounds);

#endif
