#include "actors.h"

#if !defined(_WIN32)
#include <sys/resource.h>
#endif

#include "kernel_thread.h"
#include "scripted/watched.h"

static void serve(void *argument)
{
    actor *self = argument;
    pthread_mutex_lock(&self->lock);
    self->kernel_id = own_kernel_id();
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

static int J9THREAD_PROC serve_created(void *self)
{
    serve(self);
    return 0;
}

void start_actor(actor *fresh, uint32_t category, bool is_joinable)
{
    *fresh = (actor){.is_live = true};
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
    must_create(omrthread_create_ex(&fresh->handle, &attr, 0, serve_created, fresh));
    omrthread_attr_destroy(&attr);
}

void hand_over(actor *to, job next)
{
    pthread_mutex_lock(&to->lock);
    to->pending = next;
    to->dismissed = next == NULL;
    pthread_cond_broadcast(&to->changed);
    pthread_mutex_unlock(&to->lock);
}

void await_job(actor *busy)
{
    pthread_mutex_lock(&busy->lock);
    while (busy->pending != NULL) {
        pthread_cond_wait(&busy->changed, &busy->lock);
    }
    pthread_mutex_unlock(&busy->lock);
}

void perform_job(actor *by, job next)
{
    if (by->origin == ACTOR_IS_MAIN) {
        next(by);
    } else {
        hand_over(by, next);
        await_job(by);
    }
}

void dismiss_actor(actor *done)
{
    hand_over(done, NULL);
    if (!await_gone(done->kernel_id) && done->origin == ACTOR_IS_UNJOINABLE) {
        leave_library_running();
    }
    done->is_live = done->origin != ACTOR_IS_UNJOINABLE;
}

void end_actor(actor *done)
{
    hand_over(done, NULL);
    done->is_live = false;
    if (done->origin == ACTOR_IS_PLAIN) {
        fx_thread_join(&done->plain);
    } else {
        omrthread_join(done->handle);
    }
}

static void detach_for_good(actor *self)
{
    (void)self;
    for (int left = MOST_ATTACHES; left > 0 && omrthread_self() != NULL; left--) {
        omrthread_detach(omrthread_self());
    }
}

static void detach_and_leave(actor *self)
{
    detach_for_good(self);
    pthread_mutex_lock(&self->lock);
    self->dismissed = true;
    pthread_mutex_unlock(&self->lock);
}

void begin_retiring(actor *done)
{
    if (done->is_live && can_shut_down()) {
        hand_over(done, done->origin == ACTOR_IS_PLAIN ? detach_and_leave : NULL);
    }
}

void retire_actor(actor *done)
{
    if (!done->is_live || !can_shut_down()) {
        return;
    }
    await_job(done);
    if (done->origin == ACTOR_IS_PLAIN && !done->dismissed) {
        perform_job(done, detach_for_good);
    }
    (done->origin == ACTOR_IS_UNJOINABLE ? dismiss_actor : end_actor)(done);
}

int make_room_for_crowd(void)
{
#if !defined(_WIN32)
    struct rlimit descriptors;
    if (getrlimit(RLIMIT_NOFILE, &descriptors) == 0) {
        descriptors.rlim_cur = descriptors.rlim_max < 8192 ? descriptors.rlim_max : 8192;
        setrlimit(RLIMIT_NOFILE, &descriptors);
    }
#endif
    /* Valgrind has room for 500 threads, and a 32-bit address space for few more of the default size. */
    return fx_under_valgrind() || sizeof(void *) < 8 ? 260 : LARGEST_CROWD;
}
