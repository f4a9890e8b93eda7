/* What one clock does while a second thread works, blocks and ends. The first thread works beforehand, then only waits. */
#include "work.h"
#include "worker.h"

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    const cpu_clock *clock = cpu_chosen();
    const cpu_clock *own = clock->scope == OF_THREAD ? clock : cpu_peer(OF_THREAD, NULL);
    cpu_worker worker;
    cpu_worker_warm_up(own);
    if (clock->scope == OF_THREAD) {
        cpu_work(IN_USER_MODE, cpu_ticks_ns(6));
    }

    const int64_t start_ns = fx_wall_ns();
    const int64_t own_before_ns = own == NULL ? 0 : cpu_total_ns(own);
    const int64_t before_ns = cpu_total_ns(clock);
    cpu_worker_run(&worker, own, cpu_ticks_ns(10));
    const int64_t blocked_ns = cpu_total_ns(clock);
    cpu_worker_end(&worker);
    const int64_t ended_ns = cpu_total_ns(clock);
    const int64_t own_gain_ns = own == NULL ? 0 : cpu_total_ns(own) - own_before_ns;
    const int64_t elapsed_ns = fx_wall_ns() - start_ns + cpu_wall_step_ns();

    FX_INT("worked_ns", worker.worked_ns);
    FX_INT("gained_while_it_lives_ns", blocked_ns - before_ns);
    FX_INT("gained_once_it_ended_ns", ended_ns - before_ns);
    /* Without a thread's clock that shows the work, all that is known is that the two took turns. */
    const bool can_add_up = own != NULL && worker.last_ns - worker.first_ns >= worker.worked_ns / 2;
    FX_INT("sum_of_threads_ns", can_add_up ? own_gain_ns + worker.last_ns : elapsed_ns);
    FX_INT("workers_first_ns", worker.first_ns);
    FX_INT("workers_gain_ns", worker.last_ns - worker.first_ns);
    return fx_end();
}
