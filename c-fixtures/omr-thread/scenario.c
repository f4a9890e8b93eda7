#include "scenario.h"

#include <stdio.h>
#include <stdlib.h>

#include "scripted/watched.h"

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

static void do_nothing(void *unused)
{
    (void)unused;
}

void must_create(intptr_t status)
{
    if (status != 0) {
        fx_thread plain;
        fx_thread_start(&plain, do_nothing, NULL);
    }
    must_succeed(status, "omrthread_create_ex");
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
    must_create(omrthread_create_ex(&thread, &attr, suspended, body, argument));
    omrthread_attr_destroy(&attr);
    return thread;
}

bool opens_within_ms(fx_gate *gate, int64_t patience_ms)
{
    for (int64_t waited_ms = 0;; waited_ms++) {
        pthread_mutex_lock(&gate->lock);
        const bool is_open = gate->is_open;
        pthread_mutex_unlock(&gate->lock);
        if (is_open || waited_ms >= patience_ms) {
            return is_open;
        }
        fx_sleep_ms(1);
    }
}

void demand_scripted_library(bool follows)
{
    if (!follows) {
        fx_gap("the library's CPU times do not follow the scripted clocks",
               "run it natively on Linux or Windows, with no memory checker; seconds_of_work judges it meanwhile");
    }
}

static bool is_left_running;

void leave_library_running(void)
{
    is_left_running = true;
    fx_excuse_leaks();
}

bool can_shut_down(void)
{
    return fx_provides("omrthread_self") && fx_provides("omrthread_detach") && fx_provides("omrthread_join")
           && fx_provides("omrthread_shutdown_library");
}

int shut_down_and_end(bool was_initialised)
{
    if (was_initialised && !is_left_running && can_shut_down()) {
        for (int left = MOST_ATTACHES; left > 0 && omrthread_self() != NULL; left--) {
            omrthread_detach(omrthread_self());
        }
        if (omrthread_self() == NULL) {
            omrthread_shutdown_library();
        }
    }
    return fx_end();
}
