#include "scenario.h"

#include <stdio.h>
#include <stdlib.h>

void run_scenario(const scenario *known, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (fx_param_is("scenario", known[i].name)) {
            known[i].run();
            return;
        }
    }
    fx_broken("unknown scenario", fx_param_text("scenario"));
}

void must_succeed(intptr_t status, const char *call)
{
    if (status != 0) {
        fprintf(stderr, "%s failed with status %ld\n", call, (long)status);
        _Exit(EXIT_FAILURE);
    }
}

omrthread_attr_t joinable_attributes(uint32_t category)
{
    omrthread_attr_t attr;
    must_succeed(omrthread_attr_init(&attr), "omrthread_attr_init");
    omrthread_attr_set_detachstate(&attr, J9THREAD_CREATE_JOINABLE);
    omrthread_attr_set_stacksize(&attr, ROOMY_STACK);
    omrthread_attr_set_category(&attr, category);
    return attr;
}

omrthread_t create_joinable(uint32_t category, bool suspended, omrthread_entrypoint_t body, void *argument)
{
    omrthread_t thread = NULL;
    omrthread_attr_t attr = joinable_attributes(category);
    must_succeed(omrthread_create_ex(&thread, &attr, suspended, body, argument), "omrthread_create_ex");
    omrthread_attr_destroy(&attr);
    return thread;
}

bool opens_within_ms(fx_gate *gate, int64_t patience_ms)
{
    for (int64_t waited_ms = 0;; waited_ms += 5) {
        pthread_mutex_lock(&gate->lock);
        const bool is_open = gate->is_open;
        pthread_mutex_unlock(&gate->lock);
        if (is_open || waited_ms >= patience_ms) {
            return is_open;
        }
        fx_sleep_ms(5);
    }
}

int64_t steady_heap_growth(void (*round)(void), int rounds)
{
    int64_t least = INT64_MAX;
    for (int batch = 0; batch < 4; batch++) {
        const int64_t before = fx_heap_bytes();
        for (int i = 0; i < rounds; i++) {
            round();
        }
        const int64_t growth = fx_heap_bytes() - before;
        least = growth < least ? growth : least;
    }
    return least;
}
