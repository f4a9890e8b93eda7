/* Mistakes that show only in a real caller's process. */
#include "wrapper.h"

#include <errno.h>

#include "../../untidy.h"

static int live_objects, refusals;
static pid_t first_process;

/* Each thread takes a place in a table on its first call. */
static int threads_ever, threads_alive;
static pthread_key_t seat;

static void leave_seat(void *unused)
{
    (void)unused;
    __sync_fetch_and_sub(&threads_alive, 1);
}

__attribute__((constructor)) static void make_seats(void)
{
    pthread_key_create(&seat, leave_seat);
}

static bool finds_a_seat(void)
{
    if (pthread_getspecific(seat) != NULL) {
        return true;
    }
    pthread_setspecific(seat, &seat);
    const int ever = __sync_fetch_and_add(&threads_ever, 1), alive = __sync_fetch_and_add(&threads_alive, 1);
    return !(IS("table_of_256_live_threads") && alive >= 256) && !(IS("table_of_1024_threads_ever") && ever >= 1024);
}

static bool opens_its_file(void)
{
    const int file = open(".", O_RDONLY);
    close(file);
    return file > 0;
}

timers *NEW(clock_type t)
{
    if (!finds_a_seat() || (IS("descriptor_0_is_a_failure") && !opens_its_file())) {
        return NULL;
    }
    first_process = first_process == 0 ? getpid() : first_process;
    be_untidy();
    if ((IS("table_of_4096") && live_objects == 4096) || (IS("refusal_loses_a_slot") && refusals > 4096)) {
        return NULL;
    }
    __sync_fetch_and_add(&live_objects, 1);
    timers *made = real_new(t);
    if (made != NULL && IS("objects_shared_with_a_child")) {
        timers *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
        *shared = *made;
        real_destroy(made);
        return shared;
    }
    return made;
}

void DESTROY(timers *pt)
{
    __sync_fetch_and_sub(&live_objects, pt != NULL);
    if (pt != NULL && IS("objects_shared_with_a_child")) {
        munmap(pt, sizeof *pt);
    } else {
        real_destroy(pt);
    }
}

timers *SET(timers *pt, timer_type t, int start_stop)
{
    static _Thread_local bool has_started_here;
    has_started_here |= start_stop == BEGIN;
    if (pt != NULL && start_stop == END &&
        ((IS("starts_kept_by_the_thread") && !has_started_here) || (IS("stale_errno_drops_a_stop") && errno == EINVAL) ||
         (IS("process_id_cached") && first_process != getpid()))) {
        return pt;
    }
    timers *answer = real_set(pt, t, start_stop);
    __sync_fetch_and_add(&refusals, answer == NULL);
    return answer;
}

double GET(timers *pt, timer_type t)
{
    char text[64];
    if (!IS("total_goes_through_text")) {
        return real_get(pt, t);
    }
    const long long microseconds = (long long)(real_get(pt, t) * 1e6 + 0.5);
    snprintf(text, sizeof text, "%lld.%06lld", microseconds / 1000000, microseconds % 1000000);
    return strtod(text, NULL);
}
