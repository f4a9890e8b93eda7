#include "readers.h"

#include <stdio.h>

#include "thread_times.h"

static const char *const reader_names[READER_COUNT] = {
    "thread_times", "cpu_time",       "cpu_time_ex",      "self_cpu_time",
    "user_time",    "self_user_time", "process_cpu_time", "process_times",
};

bool gives_system(reader which)
{
    return which == THREAD_TIMES || which == PROCESS_TIMES;
}

static bool gives_total(reader which)
{
    return which != USER_TIME && which != SELF_USER_TIME;
}

static bool gives_user(reader which)
{
    return gives_system(which) || !gives_total(which);
}

static bool reads_process(reader which)
{
    return which == PROCESS_CPU_TIME || which == PROCESS_TIMES;
}

fx_witness witness_for(reader which)
{
    return reads_process(which) ? fx_process_cpu : fx_thread_cpu;
}

reader chosen_reader(void)
{
    for (int which = 0; which < READER_COUNT; which++) {
        if (fx_param_is("reader", reader_names[which])) {
            return (reader)which;
        }
    }
    fx_broken("unknown reader", fx_param_text("reader"));
}

meter meter_for(reader which, omrthread_t thread)
{
    const size_t size = which == CPU_TIME_EX ? sizeof(int64_t) : 2 * sizeof(int64_t);
    const meter made = {which, thread, fx_guarded(size), size};
    return made;
}

meter attached_meter(reader which)
{
    omrthread_t self = NULL;
    if (!reads_process(which) && (which != THREAD_TIMES || fx_provides("omrthread_attach"))) {
        omrthread_attach(&self);
    }
    return meter_for(which, self);
}

int answering_meters(meter meters[READER_COUNT], omrthread_t self)
{
    int count = 0;
    for (int which = 0; which < READER_COUNT; which++) {
        char function[48];
        snprintf(function, sizeof function, "omrthread_get_%s", reader_names[which]);
        meters[count] = meter_for((reader)which, self);
        count += fx_provides(function) && take_reading(&meters[count]).status == 0;
    }
    return count;
}

void detach_meter(const meter *own)
{
    if (own->thread != NULL && fx_provides("omrthread_detach")) {
        omrthread_detach(own->thread);
    }
}

static reading from_result(int64_t time_ns)
{
    const reading got = {time_ns < 0 ? time_ns : 0, {time_ns, 0, time_ns}, false, false};
    return got;
}

reading take_reading(const meter *with)
{
    omrthread_process_time_t *process_times = (void *)with->output;
    reading got = {0, {0, 0, 0}, false, false};
    fx_poison(with->output, with->output_size);
    switch (with->which) {
    case CPU_TIME:
        return from_result(omrthread_get_cpu_time(with->thread));
    case SELF_CPU_TIME:
        return from_result(omrthread_get_self_cpu_time(with->thread));
    case USER_TIME:
        return from_result(omrthread_get_user_time(with->thread));
    case SELF_USER_TIME:
        return from_result(omrthread_get_self_user_time(with->thread));
    case PROCESS_CPU_TIME:
        return from_result(omrthread_get_process_cpu_time());
    case CPU_TIME_EX:
        got.status = omrthread_get_cpu_time_ex(with->thread, with->output);
        got.cpu.total_ns = *with->output;
        break;
    case THREAD_TIMES:
        got.status = call_get_thread_times(with->output);
        got.cpu.user_ns = with->output[0];
        got.cpu.system_ns = with->output[1];
        break;
    default:
        got.status = omrthread_get_process_times(process_times);
        got.cpu.user_ns = process_times->_userTime;
        got.cpu.system_ns = process_times->_systemTime;
    }
    if (gives_system(with->which)) {
        /* Unsigned, because two unwritten fields would overflow. */
        got.cpu.total_ns = (int64_t)((uint64_t)got.cpu.user_ns + (uint64_t)got.cpu.system_ns);
    }
    got.wrote_output = !fx_is_poison(with->output, with->output_size);
    /* Not the whole margin, which would take far longer than the call. */
    got.wrote_elsewhere = !fx_is_poison(with->output - 4, 4 * sizeof *with->output);
    return got;
}

sample take_sample(const meter *own)
{
    sample taken;
    taken.which = own->which;
    taken.before = witness_for(own->which)();
    taken.got = take_reading(own);
    taken.after = witness_for(own->which)();
    return taken;
}

fx_cpu sample_error(const sample *taken)
{
    const fx_cpu *cpu = &taken->got.cpu, *low = &taken->before, *high = &taken->after;
    const fx_cpu error = {gives_user(taken->which) ? fx_off_by(cpu->user_ns, low->user_ns, high->user_ns) : 0,
                          gives_system(taken->which) ? fx_off_by(cpu->system_ns, low->system_ns, high->system_ns) : 0,
                          gives_total(taken->which) ? fx_off_by(cpu->total_ns, low->total_ns, high->total_ns) : 0};
    return error;
}

void begin_samples(void)
{
    FX_LIST("status");
    FX_LIST("stray_writes");
    FX_LIST("witnessed_ns");
    FX_LIST("user_off_by_ns");
    FX_LIST("system_off_by_ns");
    FX_LIST("total_off_by_ns");
}

bool observe_outcome(const reading *got)
{
    FX_INT("status", got->status);
    FX_INT("stray_writes", got->wrote_elsewhere + (got->status != 0 && got->wrote_output));
    return got->status == 0;
}

void observe_sample(sample taken)
{
    if (observe_outcome(&taken.got)) {
        const fx_cpu error = sample_error(&taken);
        FX_INT("witnessed_ns", taken.after.total_ns);
        FX_INT("user_off_by_ns", error.user_ns);
        FX_INT("system_off_by_ns", error.system_ns);
        FX_INT("total_off_by_ns", error.total_ns);
    }
}

bool meter_answers(const meter *own)
{
    const reading got = take_reading(own);
    return observe_outcome(&got);
}

int64_t in_ticks(int count)
{
    return count * fx_param("tick_ns");
}
