/* Sets one set of attributes again and again, in seeded random order, and makes a thread with it after each few calls. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <thread_api.h>

#include "kernel_thread.h"
#include "mistakes.h"

enum { THREADS = 60, MOST_SETTINGS = 4, KIB = 1024, STACK_STEP = 384 * KIB, LIBRARYS_SHARE = 64 * KIB };

static struct {
    uint32_t category;
    uintptr_t stack_size;
    bool is_joinable;
} model = {.category = J9THREAD_CATEGORY_SYSTEM_THREAD};

typedef struct {
    uintptr_t category, kernel_id;
    size_t stack_size;
    fx_gate may_look, has_looked, released;
} sighting;

static size_t own_stack_size(void)
{
    size_t size = SIZE_MAX;
#if defined(__linux__)
    pthread_attr_t own;
    if (pthread_getattr_np(pthread_self(), &own) == 0) {
        pthread_attr_getstacksize(&own, &size);
        pthread_attr_destroy(&own);
    }
#endif
    return size;
}

static int J9THREAD_PROC look_around(void *argument)
{
    sighting *seen = argument;
    fx_gate_wait(&seen->may_look);
    seen->category = omrthread_get_category(omrthread_self());
    seen->kernel_id = own_kernel_id();
    seen->stack_size = own_stack_size();
    fx_gate_open(&seen->has_looked);
    fx_gate_wait(&seen->released);
    return 0;
}

/* A refused value leaves everything as it was. */
static void set_something(omrthread_attr_t *attr, uint64_t draw)
{
    const uint64_t value = draw >> 8;
    switch (draw % 7) {
    case 0:
        model.category = USER_CATEGORY(value % 5);
        must_succeed(omrthread_attr_set_category(attr, model.category), "omrthread_attr_set_category");
        break;
    case 1:
        model.stack_size = value % 8 * STACK_STEP;
        must_succeed(omrthread_attr_set_stacksize(attr, model.stack_size), "omrthread_attr_set_stacksize");
        break;
    case 2:
        model.is_joinable = value % 4 != 0;
        omrthread_attr_set_detachstate(attr, model.is_joinable ? J9THREAD_CREATE_JOINABLE : J9THREAD_CREATE_DETACHED);
        break;
    case 3:
        omrthread_attr_set_priority(attr, value % (J9THREAD_PRIORITY_MAX + 1));
        break;
    case 4:
        omrthread_attr_set_name(attr, value % 2 ? "worker" : "");
        break;
    case 5:
        omrthread_attr_set_priority(attr, J9THREAD_PRIORITY_MAX + 1);
        break;
    default:
        omrthread_attr_set_category(attr, 0x6100);
    }
}

static void make_thread(const omrthread_attr_t *attr, sighting *seen)
{
    omrthread_t thread = NULL;
    seen->may_look = seen->has_looked = seen->released = (fx_gate)FX_GATE_INIT;
    must_create(omrthread_create_ex(&thread, attr, 0, look_around, seen));
    fx_gate_open(&seen->may_look);
    fx_gate_wait(&seen->has_looked);
    expect_that(seen->category == model.category, "a thread did not get the category that was set last");
    insist_that(model.stack_size == 0 || seen->stack_size >= model.stack_size - LIBRARYS_SHARE,
                "a thread got less stack than was set last");
    if (!model.is_joinable) {
        expect_that(omrthread_join(thread) == J9THREAD_INVALID_ARGUMENT, "a detached thread was joined");
    }
    fx_gate_open(&seen->released);
    if (model.is_joinable) {
        insist_that(omrthread_join(thread) == 0, "a joinable thread could not be joined");
    } else if (!await_gone(seen->kernel_id)) {
        leave_library_running();
    }
}

static void attach_with(void *attr)
{
    omrthread_t own = NULL;
    must_succeed(omrthread_attach_ex(&own, attr), "omrthread_attach_ex");
    expect_that(omrthread_get_category(own) == model.category, "an attach did not take the category that was set last");
    omrthread_detach(own);
}

int main(int argc, char **argv)
{
    static sighting sightings[THREADS];
    omrthread_attr_t attr;
    uint64_t seed = 1;
    fx_begin(argc, argv);
    must_succeed(omrthread_attach(NULL), "omrthread_attach");
    must_succeed(omrthread_attr_init(&attr), "omrthread_attr_init");
    for (int made = 0; made < THREADS; made++) {
        for (uint64_t left = fx_random(&seed) % MOST_SETTINGS; left > 0; left--) {
            set_something(&attr, fx_random(&seed));
        }
        make_thread(&attr, &sightings[made]);
        if (made % 8 == 0) {
            fx_thread plain;
            fx_thread_start(&plain, attach_with, &attr);
            fx_thread_join(&plain);
        }
        /* New attributes may lie where the old ones did. */
        if (made % 20 == 19) {
            omrthread_attr_destroy(&attr);
            must_succeed(omrthread_attr_init(&attr), "omrthread_attr_init");
            model.category = J9THREAD_CATEGORY_SYSTEM_THREAD;
            model.stack_size = model.is_joinable = 0;
        }
    }
    omrthread_attr_destroy(&attr);
    observe_mistakes();
    return shut_down_and_end(true);
}
