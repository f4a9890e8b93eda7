/* Takes the place of <pthread.h> on WASI. There is one thread, so no lock is ever contended, and no other can start. */
#ifndef TICKPROOF_WASI_PTHREAD_H
#define TICKPROOF_WASI_PTHREAD_H

#include <errno.h>
#include <sched.h>
#include <sys/types.h> /* First, because some versions name the types in it. */
#include <time.h>

#define pthread_t int
#define pthread_mutex_t int
#define pthread_cond_t int
#define PTHREAD_MUTEX_INITIALIZER 0
#define PTHREAD_COND_INITIALIZER 0

#define pthread_create(thread, attributes, body, argument) ((void)(thread), (void)(body), (void)(argument), ENOTSUP)
#define pthread_join(thread, result) ((void)(thread))
#define pthread_mutex_lock(mutex) ((void)(mutex))
#define pthread_mutex_unlock(mutex) ((void)(mutex))
#define pthread_cond_wait(condition, mutex) ((void)(condition), (void)(mutex))
#define pthread_cond_broadcast(condition) ((void)(condition))
#define pthread_mutex_destroy(mutex) ((void)(mutex))
#define pthread_cond_destroy(condition) ((void)(condition))

#endif
