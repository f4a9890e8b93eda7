/* Reads another thread's clock through its id, while that thread is blocked and this one works and sleeps. */
#include "clock_ids.h"

#include "common/cpu-time/work.h"
#include "common/cpu-time/worker.h"

int main(int argc, char **argv)
{
    cpu_worker worker;
    clockid_t id;
    cpu_reading first = {0}, later = {0};
    fx_begin(argc, argv);
    const cpu_clock *own = cpu_chosen();
    cpu_worker_warm_up(own);
    cpu_worker_run(&worker, own, cpu_ticks_ns(8));

    int error = posix_id_of_thread(worker.thread, &id);
    error = error != 0 ? error : posix_read_id(id, &first);
    cpu_work(IN_USER_MODE, cpu_ticks_ns(5));
    cpu_sleep_ticks(5);
    error = error != 0 ? error : posix_read_id(id, &later);
    cpu_worker_end(&worker);

    FX_INT("error", error);
    FX_INT("worked_ns", worker.worked_ns);
    FX_INT("its_own_reading_ns", worker.last_ns);
    FX_INT("reading_ns", first.total_ns);
    FX_INT("gained_while_blocked_ns", later.total_ns - first.total_ns);
    return fx_end();
}
