/* Circumstances that are made of the library's own earlier work. */
#include <stdlib.h>
#include <time.h>

#include "kinds.h"
#include "ledger/holdings.h"

enum { EARLIER_LIVES = 3, CROWD_CHECK_INTERVAL = 256, MOST_CROWD_DESCRIPTORS = 256 };

void fx_after_earlier_calls(void (*body)(void))
{
    for (int64_t left = fx_param_or("earlier_lives", EARLIER_LIVES); left > 0; left--) {
        fx_live_each();
    }
    body();
}

/* A library may be slow, or search all its objects on every call. It then meets fewer, and never a timeout. */
static bool has_worked_enough(clock_t since)
{
    return clock() - since > CLOCKS_PER_SEC / 2;
}

void fx_after_errors(void (*body)(void))
{
    const int64_t wanted = fx_param("errors");
    const clock_t began = clock();
    bool has_error_path = false;
    for (int64_t done = 0; done < wanted && (done % CROWD_CHECK_INTERVAL != 0 || !has_worked_enough(began)); done++) {
        for (size_t i = 0; i < fx_routine_count(); i++) {
            if (fx_routine_at(i)->is_error) {
                fx_live(fx_routine_at(i));
                has_error_path = true;
            }
        }
    }
    if (!has_error_path) {
        fx_broken("no routine takes an error path", "after_errors");
    }
    body();
}

/* An object may hold a large arena, a thread or a file. The system's limits are not the library's fault. */
static bool crowd_is_costly(int64_t mapped_before)
{
    const int64_t most_mapped = INT64_C(1) << (sizeof(void *) > 4 ? 31 : 28);
    return fx_heap_bytes() > INT64_C(1) << 27 || fx_mapped_bytes() - mapped_before > most_mapped ||
           fx_descriptor_count() > MOST_CROWD_DESCRIPTORS;
}

void fx_among_live_objects(void (*body)(void))
{
    const size_t each = (size_t)fx_param_or("objects", 2), routines = fx_routine_count();
    fx_life **crowd = calloc(each * routines + 1, sizeof *crowd);
    if (crowd == NULL) {
        fx_inconclusive("the system refused memory");
    }
    const clock_t began = clock();
    const int64_t mapped = fx_mapped_bytes();
    size_t count = 0;
    for (size_t made = 1; made <= each; made++) {
        for (size_t i = 0; i < routines; i++) {
            if (!fx_routine_at(i)->is_error) {
                crowd[count++] = fx_start_life(fx_routine_at(i));
            }
        }
        if (made % CROWD_CHECK_INTERVAL == 0 && (has_worked_enough(began) || crowd_is_costly(mapped))) {
            break;
        }
    }
    body();
    /* The oldest few go first, and leave holes. The rest go newest first, which any list does quickly. */
    const size_t oldest = count / 2 < CROWD_CHECK_INTERVAL ? count / 2 : CROWD_CHECK_INTERVAL;
    for (size_t i = 0; i < count; i++) {
        fx_finish_life(crowd[i < oldest ? i : count - 1 - (i - oldest)]);
    }
    free(crowd);
}
