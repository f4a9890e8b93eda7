/* What the fixtures share: choosing a scenario, and starting a thread through the library. */
#ifndef TICKPROOF_OMR_SCENARIO_H
#define TICKPROOF_OMR_SCENARIO_H

#include <thread_api.h>

#include "fixture.h"

FX_SOURCE("scenario.c")

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
/* From 0 to 4. */
#define USER_CATEGORY(index) ((uint32_t)(J9THREAD_USER_DEFINED_THREAD_CATEGORY_1 + 0x1000 * (index)))

typedef struct {
    const char *name;
    void (*run)(void);
} scenario;

void run_scenario(const scenario *known, size_t count);
/* For a call that only sets the scene. Ends the fixture early, which fails the case. */
void must_succeed(intptr_t status, const char *call);
/* The same for omrthread_create_ex, but a system that is out of threads is not the library's fault. */
void must_create(intptr_t status);

/* The default stack of 32 KiB leaves little room for the C library. */
enum { ROOMY_STACK = 256 * 1024 };

omrthread_attr_t joinable_attributes(uint32_t category);
omrthread_t create_joinable(uint32_t category, bool suspended, omrthread_entrypoint_t body, void *argument);
/* Whether the gate opens within about this long. */
bool opens_within_ms(fx_gate *gate, int64_t patience_ms);

/* Ends the case as a gap unless the library's CPU times follow the scripted clocks. */
void demand_scripted_library(bool follows);

/* More than a thread has left to undo when its fixture ends. */
enum { MOST_ATTACHES = 8 };
/* Says that a thread is still in the library, or may be. */
void leave_library_running(void);
/* Whether the library has all that it takes to end its threads and shut it down. */
bool can_shut_down(void);
/* In place of fx_end. Detaches the caller and shuts down a library that was used, so that a leak checker finds
 * what it really loses: OMR links its pools by offsets, which no checker can follow. */
int shut_down_and_end(bool was_initialised);

#endif
