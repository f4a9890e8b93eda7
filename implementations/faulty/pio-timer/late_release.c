/* An object is not released when it is destroyed, but later or never. */
#include "../common/timers/wrapper.h"

#include <pthread.h>
#include <time.h>

enum { QUARANTINE = 1 << 15, OBJECTS_PER_SLAB = 1024, SLAB = 1 << 18 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static timers *quarantined[QUARANTINE];
static size_t destroyed;
static struct corpse {
    timers *object;
    struct corpse *next;
} *unreaped;

static void *reap(void *unused)
{
    for (;;) {
        nanosleep(&(struct timespec){.tv_nsec = 400000000}, NULL);
        pthread_mutex_lock(&lock);
        for (struct corpse *first; (first = unreaped) != NULL; free(first)) {
            real_destroy(first->object);
            unreaped = first->next;
        }
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

static timers *hand_over(timers *pt)
{
    static void *volatile slab;
    if (IS("quarantine")) {
        timers *oldest = quarantined[destroyed % QUARANTINE];
        quarantined[destroyed % QUARANTINE] = pt;
        return oldest;
    }
    if (IS("reaper_thread")) {
        struct corpse *corpse = malloc(sizeof *corpse);
        *corpse = (struct corpse){pt, unreaped};
        unreaped = corpse;
        if (destroyed == 0) {
            pthread_create(&(pthread_t){0}, NULL, reap, NULL);
        }
        return NULL;
    }
    slab = destroyed % OBJECTS_PER_SLAB == 0 ? malloc(SLAB) : slab;
    return pt;
}

void DESTROY(timers *pt)
{
    pthread_mutex_lock(&lock);
    if (pt != NULL) {
        real_destroy(hand_over(pt));
        destroyed++;
    }
    pthread_mutex_unlock(&lock);
}
