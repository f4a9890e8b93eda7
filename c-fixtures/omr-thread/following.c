#include "following.h"

#include "scenario.h"
#include "scripted/trap.h"

bool is_near(const sample *taken)
{
    const fx_cpu error = sample_error(taken);
    const int64_t slack_ns = in_ticks(2) + 2000;
    return taken->got.status == 0 && fx_off_by(error.user_ns, -slack_ns, slack_ns) == 0
           && fx_off_by(error.system_ns, -slack_ns, slack_ns) == 0
           && fx_off_by(error.total_ns, -slack_ns, slack_ns) == 0;
}

/* Taking the work back is safe: a library that fails here never saw it, or is wrong anyway. */
static bool sees_pretended_work(const meter *own)
{
    fx_pretend_to_work(in_ticks(20), in_ticks(4));
    const sample taken = take_sample(own);
    if (!is_near(&taken)) {
        fx_pretend_to_work(-in_ticks(20), -in_ticks(4));
    }
    return is_near(&taken);
}

bool follows_script(const meter *own)
{
    return fx_clock_is_scriptable() && (sees_pretended_work(own) || (fx_clock_trap() && sees_pretended_work(own)));
}

typedef struct {
    const meter *with;
    reading got;
} errand;

static void read_for_another(void *argument)
{
    errand *asked = argument;
    const meter visitor = attached_meter(asked->with->which);
    asked->got = take_reading(asked->with);
    detach_meter(&visitor);
}

static bool is_seen_from_afar(const meter *own)
{
    errand asked = {.with = own};
    fx_thread thread;
    const fx_cpu before = fx_thread_cpu();
    fx_thread_start(&thread, read_for_another, &asked);
    fx_thread_join(&thread);
    return is_near(&(sample){own->which, before, asked.got, fx_thread_cpu()});
}

bool follows_script_from_afar(const meter *own)
{
    return follows_script(own) && (is_seen_from_afar(own) || (fx_clock_trap() && is_seen_from_afar(own)));
}

int find_unscripted(const meter *meters, int count, meter *unscripted)
{
    int found = 0;
    for (int i = 0; i < count; i++) {
        if (!follows_script(&meters[i])) {
            unscripted[found++] = meters[i];
        }
    }
    if (found > 0 && found < count) {
        fx_pretend_to_work((found - count) * in_ticks(20), (found - count) * in_ticks(4));
    }
    return found;
}

void demand_following(const meter *own)
{
    fx_clock_demand();
    if (!follows_script(own)) {
        demand_scripted_library(false);
    }
}
