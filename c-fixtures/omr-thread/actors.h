/* Threads that do nothing until they are handed a job, so that a script decides what runs where. */
#ifndef TICKPROOF_OMR_ACTORS_H
#define TICKPROOF_OMR_ACTORS_H

#include "kernel_thread.h"
#include "scenario.h"

typedef struct actor actor;
typedef void (*job)(actor *self);

struct actor {
    omrthread_t handle;
    enum { ACTOR_IS_MAIN, ACTOR_IS_CREATED, ACTOR_IS_UNJOINABLE, ACTOR_IS_PLAIN } origin;
    uintptr_t kernel_id;
    fx_thread plain;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    job pending;
    bool dismissed;
};

static inline void serve(void *argument)
{
    actor *self = argument;
    pthread_mutex_lock(&self->lock);
    self->kernel_id = kernel_id();
    while (!self->dismissed) {
        const job next = self->pending;
        if (next == NULL) {
            pthread_cond_wait(&self->changed, &self->lock);
            continue;
        }
        pthread_mutex_unlock(&self->lock);
        next(self);
        pthread_mutex_lock(&self->lock);
        self->pending = NULL;
        pthread_cond_broadcast(&self->changed);
    }
    pthread_mutex_unlock(&self->lock);
}

static inline int J9THREAD_PROC serve_created(void *self)
{
    serve(self);
    return 0;
}

/* Without a category the thread is a plain one, which the library does not know. */
static inline void start_actor(actor *fresh, uint32_t category, bool is_joinable)
{
    pthread_mutex_init(&fresh->lock, NULL);
    pthread_cond_init(&fresh->changed, NULL);
    fresh->origin = category == 0 ? ACTOR_IS_PLAIN : is_joinable ? ACTOR_IS_CREATED : ACTOR_IS_UNJOINABLE;
    if (category == 0) {
        fx_thread_start(&fresh->plain, serve, fresh);
        return;
    }
    omrthread_attr_t attr = joinable_attributes(category);
    if (!is_joinable) {
        omrthread_attr_set_detachstate(&attr, J9THREAD_CREATE_DETACHED);
    }
    must_succeed(omrthread_create_ex(&fresh->handle, &attr, 0, serve_created, fresh), "omrthread_create_ex");
    omrthread_attr_destroy(&attr);
}

static inline void hand_over(actor *to, job next)
{
    pthread_mutex_lock(&to->lock);
    to->pending = next;
    to->dismissed = next == NULL;
    pthread_cond_broadcast(&to->changed);
    pthread_mutex_unlock(&to->lock);
}

static inline void await(actor *busy)
{
    pthread_mutex_lock(&busy->lock);
    while (busy->pending != NULL) {
        pthread_cond_wait(&busy->changed, &busy->lock);
    }
    pthread_mutex_unlock(&busy->lock);
}

static inline void perform(actor *by, job next)
{
    if (by->origin == ACTOR_IS_MAIN) {
        next(by);
    } else {
        hand_over(by, next);
        await(by);
    }
}

/* Lets a thread that has run a job end, and does not join it. */
static inline void dismiss_actor(actor *done)
{
    hand_over(done, NULL);
    await_gone(done->kernel_id);
}

static inline void end_actor(actor *done)
{
    hand_over(done, NULL);
    if (done->origin == ACTOR_IS_PLAIN) {
        fx_thread_join(&done->plain);
    } else {
        omrthread_join(done->handle);
    }
}

#endif
