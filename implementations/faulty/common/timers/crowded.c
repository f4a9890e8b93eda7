/* Mistakes that take several threads or very many objects to show, and twins that do the same things correctly. */
#include "wrapper.h"

#include <pthread.h>
#include <stdatomic.h>

enum { PLACES = 4096 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int alive, made;
static timers *volatile spare;

static timers *take_spare(void)
{
    const bool locks = IS("spare_object_under_a_lock");
    if (locks) {
        pthread_mutex_lock(&lock);
    }
    timers *taken = spare;
    spare = NULL;
    if (locks) {
        pthread_mutex_unlock(&lock);
    }
    return taken;
}

timers *NEW(clock_type type)
{
    if ((IS("table_of_objects") && alive++ >= PLACES) || (IS("places_never_reused") && made++ > UINT16_MAX)) {
        return NULL;
    }
    timers *reused = take_spare();
    if (reused == NULL) {
        return real_new(type);
    }
    *reused = (timers){.type = type};
    return reused;
}

void DESTROY(timers *pt)
{
    alive -= pt != NULL;
    if (IS("spare_object_under_a_lock") || IS("spare_object_without_a_lock")) {
        pthread_mutex_lock(&lock);
        timers *older = spare;
        spare = pt;
        pthread_mutex_unlock(&lock);
        pt = older;
    }
    real_destroy(pt);
}

timers *SET(timers *pt, timer_type t, int start_stop)
{
    static volatile double shared_total;
    static __thread bool has_started[NUM_TIMERS];
    if (pt != NULL && IS("running_flag_in_thread_storage")) {
        has_started[t] |= start_stop == BEGIN;
        if (!has_started[t]) {
            return pt;
        }
    }
    if (pt != NULL && IS("stop_gives_up_on_a_lock")) {
        for (int tries = 0; pthread_mutex_trylock(&lock) != 0;) {
            if (++tries == 1000) {
                return pt;
            }
        }
        timers *answer = real_set(pt, t, start_stop);
        pthread_mutex_unlock(&lock);
        return answer;
    }
    timers *answer = real_set(pt, t, start_stop);
    if (answer != NULL && IS("total_through_a_static")) {
        shared_total = pt->total_time[t];
        atomic_thread_fence(memory_order_seq_cst);
        pt->total_time[t] = shared_total;
    }
    return answer;
}
