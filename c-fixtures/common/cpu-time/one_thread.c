/* What one clock does while a single thread sleeps and works. */
#include "clocks.h"
#include "work.h"

static int64_t least(int64_t one, int64_t other)
{
    return one < other ? one : other;
}

/* The lesser of two naps, since a virtual machine that is paused mid-instruction charges the pause. */
static void sleep_twice(const cpu_clock *clock)
{
    int64_t gained_ns = INT64_MAX;
    fx_sleep_ms(1);
    for (int nap = 0; nap < 2; nap++) {
        const int64_t before_ns = cpu_total_ns(clock);
        cpu_sleep_ticks(10);
        gained_ns = least(gained_ns, cpu_total_ns(clock) - before_ns);
    }
    FX_INT("gained_ns", gained_ns);
}

static cpu_mode in_kernel(void)
{
    if (!cpu_can_work_in_kernel()) {
        fx_skip("this system has no /dev/zero to make its kernel work");
    }
    return IN_KERNEL;
}

/* It may take long: under a memory checker, most of a system call's cost is the checker's, in user mode. */
static void await_system_time(const cpu_clock *clock)
{
    cpu_effort effort = {.mode = in_kernel()};
    const int64_t before_ns = cpu_read(clock).system_ns;
    while (cpu_spell(&effort) < cpu_ticks_ns(100) && cpu_read(clock).system_ns - before_ns < cpu_ticks_ns(2)) {
    }
    FX_INT("system_gained_ns", cpu_read(clock).system_ns - before_ns);
}

static void work(const cpu_clock *clock, cpu_mode mode)
{
    const int64_t start_ns = fx_wall_ns();
    const cpu_reading before = cpu_read(clock);
    const int64_t worked_ns = cpu_work(mode, cpu_ticks_ns(8));
    const cpu_reading after = cpu_read(clock);
    FX_INT("elapsed_ns", fx_wall_ns() - start_ns + cpu_wall_step_ns());
    FX_INT("worked_ns", worked_ns);
    FX_INT("gained_ns", after.total_ns - before.total_ns);
    FX_INT("user_gained_ns", after.user_ns - before.user_ns);
    FX_INT("system_gained_ns", after.system_ns - before.system_ns);
}

typedef struct {
    cpu_reading last;
    int64_t largest_drop_ns, step_ns, malformed;
} trace;

/* Gives the gain since the last reading. */
static int64_t follow(trace *seen, const cpu_clock *clock)
{
    const cpu_reading now = cpu_read(clock);
    const int64_t gain_ns = now.total_ns - seen->last.total_ns;
    const int64_t worst_ns = least(gain_ns, least(now.user_ns - seen->last.user_ns, now.system_ns - seen->last.system_ns));
    seen->largest_drop_ns = -least(-seen->largest_drop_ns, worst_ns);
    seen->step_ns = gain_ns > 0 ? least(seen->step_ns, gain_ns) : seen->step_ns;
    seen->malformed += now.is_malformed;
    seen->last = now;
    return gain_ns;
}

/* Reads the clock around every spell. Most spells run undisturbed, so a fast clock shows even on a busy machine. */
static void read_closely(const cpu_clock *clock)
{
    trace seen = {.last = cpu_read(clock), .step_ns = INT64_MAX};
    int64_t spells = 0, outran = 0;
    for (int phase = 0; phase < 4; phase++) {
        cpu_effort effort = {.mode = phase % 2 == 1 && cpu_can_work_in_kernel() ? IN_KERNEL : IN_USER_MODE};
        for (int64_t worked_ns = 0; worked_ns < cpu_ticks_ns(1); spells++) {
            follow(&seen, clock);
            const int64_t start_ns = fx_wall_ns();
            follow(&seen, clock);
            worked_ns = cpu_spell(&effort);
            const int64_t gain_ns = follow(&seen, clock);
            const int64_t elapsed_ns = fx_wall_ns() - start_ns + cpu_wall_step_ns();
            outran += gain_ns - elapsed_ns - elapsed_ns / 8 > seen.step_ns;
        }
    }
    FX_INT("largest_drop_ns", seen.largest_drop_ns);
    FX_INT("malformed_readings", seen.malformed);
    FX_INT("percent_of_spells_outrun", 100 * outran / spells);
    FX_INT("step_ns", seen.step_ns == INT64_MAX ? 0 : seen.step_ns);
}

static void compare(const cpu_clock *clock)
{
    /* With one thread, the process's clocks and the thread's are all the same. */
    const cpu_clock *peer = cpu_peer(OF_PROCESS, clock);
    if (peer == NULL) {
        fx_skip("this system has no second clock to compare with");
    }
    const int64_t outer_start_ns = cpu_total_ns(peer), before_ns = cpu_total_ns(clock), inner_start_ns = cpu_total_ns(peer);
    cpu_work(IN_USER_MODE, cpu_ticks_ns(12));
    const int64_t inner_end_ns = cpu_total_ns(peer), after_ns = cpu_total_ns(clock), outer_end_ns = cpu_total_ns(peer);
    FX_STRING("peer", peer->name);
    FX_INT("gained_ns", after_ns - before_ns);
    FX_INT("peer_least_gain_ns", inner_end_ns - inner_start_ns);
    FX_INT("peer_most_gain_ns", outer_end_ns - outer_start_ns);
    FX_INT("reading_ns", after_ns);
    FX_INT("peer_before_ns", inner_end_ns);
    FX_INT("peer_after_ns", outer_end_ns);
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    const cpu_clock *clock = cpu_chosen();
    if (fx_param_is("scenario", "sleep")) {
        sleep_twice(clock);
    } else if (fx_param_is("scenario", "work")) {
        work(clock, IN_USER_MODE);
    } else if (fx_param_is("scenario", "kernel_work")) {
        work(clock, in_kernel());
    } else if (fx_param_is("scenario", "system_time")) {
        await_system_time(clock);
    } else if (fx_param_is("scenario", "close_readings")) {
        read_closely(clock);
    } else if (fx_param_is("scenario", "compare")) {
        compare(clock);
    } else if (!fx_param_is("scenario", "first_reading")) {
        fx_broken("there is no such scenario", fx_param_text("scenario"));
    }
    return fx_end();
}
