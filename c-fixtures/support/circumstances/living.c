#include "living.h"

#include <stdlib.h>
#include <string.h>

#include "fx_atomic.h"

enum { MOST_ROUTINES = 64 };

struct fx_living fx_living;
static const fx_routine *chosen_routines[MOST_ROUTINES];
static size_t chosen_count;
static fx_atomic lives_so_far[MOST_ROUTINES];
static pthread_key_t has_entered;

static size_t names_in(const char *list)
{
    size_t count = 1;
    for (; *list != '\0'; list++) {
        count += *list == ',';
    }
    return count;
}

static void choose_routines(void)
{
    const bool are_named = fx_has_param("routines");
    if (fx_api_routines->count > MOST_ROUTINES) {
        fx_broken("too many routines", "the limit is 64");
    }
    for (size_t i = 0; i < fx_api_routines->count; i++) {
        const fx_routine *routine = &fx_api_routines->routines[i];
        if (are_named ? fx_param_lists("routines", routine->name) : !routine->only_if_named) {
            chosen_routines[chosen_count++] = routine;
        }
    }
    if (are_named && chosen_count != names_in(fx_param_text("routines"))) {
        fx_broken("an unknown routine is among", fx_param_text("routines"));
    }
    pthread_key_create(&has_entered, NULL);
    if (fx_api_routines->prepare != NULL) {
        fx_api_routines->prepare();
    }
}

void fx_prepare_routines(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (fx_api_routines != NULL) {
        pthread_once(&once, choose_routines);
    }
}

size_t fx_routine_count(void)
{
    fx_prepare_routines();
    if (chosen_count == 0) {
        fx_broken("this needs routines", "the API has none");
    }
    return chosen_count;
}

const fx_routine *fx_routine_at(size_t index)
{
    return chosen_routines[index % fx_routine_count()];
}

static void enter_thread(void)
{
    if (fx_api_routines->enter_thread != NULL && pthread_getspecific(has_entered) == NULL) {
        pthread_setspecific(has_entered, &has_entered);
        fx_api_routines->enter_thread();
    }
}

void fx_leave_thread(void)
{
    if (chosen_count > 0 && fx_api_routines->leave_thread != NULL && pthread_getspecific(has_entered) != NULL) {
        pthread_setspecific(has_entered, NULL);
        fx_api_routines->leave_thread();
    }
}

typedef struct {
    fx_life life;
    enum { TO_MAKE, TO_USE, TO_RELEASE, IS_OVER } stage;
} staged_life;

static void step_here(staged_life *self)
{
    fx_life *life = &self->life;
    const fx_routine *routine = life->routine;
    enter_thread();
    if (fx_living.before_step != NULL) {
        fx_living.before_step(life);
    }
    if (self->stage == TO_USE) {
        self->stage = routine->use != NULL && routine->use(life) ? TO_USE : TO_RELEASE;
        life->uses++;
    } else {
        void (*step)(fx_life *) = self->stage == TO_MAKE ? routine->make : routine->release;
        if (step != NULL) {
            step(life);
        }
        self->stage++;
    }
    if (fx_living.after_step != NULL) {
        fx_living.after_step(life);
    }
}

static void on_short_thread(void (*body)(void *), void *argument)
{
    fx_thread thread;
    fx_thread_start(&thread, body, argument);
    fx_thread_join(&thread);
}

static void step_and_leave(void *life)
{
    step_here(life);
    fx_leave_thread();
}

/* Most objects are made on a thread that then ends and are released on one that stays, as between a producer and a
 * consumer. Every fourth goes the other way. */
static bool steps_elsewhere(const staged_life *self)
{
    const bool is_reversed = self->life.number % 4 == 3;
    return fx_living.changes_threads && !self->life.routine->keeps_to_thread &&
           (self->stage == TO_USE ? (self->life.number + (size_t)self->life.uses) % 2 == 1
                                  : (self->stage == TO_MAKE) != is_reversed);
}

static void take_step(staged_life *self)
{
    if (steps_elsewhere(self)) {
        on_short_thread(step_and_leave, self);
    } else {
        step_here(self);
    }
}

fx_life *fx_start_life(const fx_routine *routine)
{
    staged_life *self = malloc(sizeof *self);
    void *state = calloc(1, routine->state_size + 1);
    if (self == NULL || state == NULL) {
        fx_inconclusive("the system refused memory");
    }
    const size_t number = fx_atomic_add(&lives_so_far[routine - fx_api_routines->routines], 1);
    *self = (staged_life){{routine, number, 0, state}, TO_MAKE};
    take_step(self);
    take_step(self);
    return &self->life;
}

void fx_finish_life(fx_life *life)
{
    staged_life *self = (staged_life *)life;
    while (self->stage != IS_OVER) {
        take_step(self);
    }
    free(life->state);
    free(self);
}

static void live_and_leave(void *routine)
{
    fx_finish_life(fx_start_life(*(const fx_routine **)routine));
    fx_leave_thread();
}

void fx_live(const fx_routine *routine)
{
    if (fx_living.has_own_thread) {
        on_short_thread(live_and_leave, &routine);
    } else {
        fx_finish_life(fx_start_life(routine));
    }
}

void fx_live_each(void)
{
    for (size_t i = 0; i < fx_routine_count(); i++) {
        fx_live(fx_routine_at(i));
    }
}
