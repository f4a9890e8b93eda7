/* Threads that do nothing until they are handed a job, so that a script decides what runs where. */
#ifndef TICKPROOF_OMR_ACTORS_H
#define TICKPROOF_OMR_ACTORS_H

#include "scenario.h"

FX_SOURCE("actors.c")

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
    /* Whether it has been started and is yet to be waited for. */
    bool is_live;
};

/* Without a category the thread is a plain one, which the library does not know. */
void start_actor(actor *fresh, uint32_t category, bool is_joinable);
void hand_over(actor *to, job next);
void await_job(actor *busy);
void perform_job(actor *by, job next);
/* Lets a thread that has run a job end, and does not join it. */
void dismiss_actor(actor *done);
void end_actor(actor *done);
/* Detaches and ends a thread in whatever state it is, if the library has the means. */
void retire_actor(actor *done);
/* Optional, before that: it does not wait, so many can end at once. */
void begin_retiring(actor *done);

/* More than a table of 1,024 holds. */
enum { LARGEST_CROWD = 1100 };
/* Returns how many threads a crowd may have here, and lets the library keep a descriptor for each. */
int make_room_for_crowd(void);

#endif
