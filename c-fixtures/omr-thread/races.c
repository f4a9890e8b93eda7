/* Calls that several threads make at once. Each scenario counts the answers that no order of the calls explains. */
#include <thread_api.h>

#include "following.h"
#include "fx_atomic.h"
#include "kernel_thread.h"
#include "mistakes.h"
#include "threads/contention.h"

static omrthread_t main_thread, handles[FX_CONTENDERS];

static void attach_main(void)
{
    must_succeed(omrthread_attach(&main_thread), "omrthread_attach");
}

static void attach_as(int number)
{
    omrthread_attr_t attr = joinable_attributes(USER_CATEGORY(number));
    must_succeed(omrthread_attach_ex(&handles[number], &attr), "omrthread_attach_ex");
    omrthread_attr_destroy(&attr);
}

/* OMR gives these bits no meaning. */
static void toggle_own_flag(int number)
{
    const uintptr_t own = (uintptr_t)0x8000000 << number;
    attach_as(number);
    fx_line_up();
    while (fx_another_lap(number, 20000)) {
        expect_that(!(omrthread_lib_set_flags(own) & own), "a flag that was cleared came back");
        expect_that(omrthread_lib_get_flags() & own, "a flag that was set is gone");
        expect_that(omrthread_lib_clear_flags(own) & own, "a flag that was set is gone");
    }
    omrthread_detach(handles[number]);
}

static void flags(void)
{
    attach_main();
    const uintptr_t initial = omrthread_lib_get_flags();
    fx_contend(toggle_own_flag);
    expect_that(omrthread_lib_get_flags() == initial, "a flag that was cleared came back");
}

static void attach_first(int number)
{
    static fx_atomic attached, checked;
    fx_line_up();
    must_succeed(omrthread_attach(&handles[number]), "omrthread_attach");
    omrthread_lib_set_flags((uintptr_t)0x8000000 << number);
    for (fx_atomic_add(&attached, 1); fx_atomic_get(&attached) < FX_CONTENDERS;) {
        fx_sleep_ms(1);
    }
    expect_that(omrthread_self() == handles[number], "a thread has lost its handle");
    expect_that(omrthread_lib_get_flags() & (uintptr_t)0x8000000 << number, "a later start-up cleared the flags");
    for (int other = 0; other < number; other++) {
        expect_that(handles[other] != handles[number], "two threads share a handle");
    }
    for (fx_atomic_add(&checked, 1); fx_atomic_get(&checked) < FX_CONTENDERS;) {
        fx_sleep_ms(1);
    }
    omrthread_detach(handles[number]);
}

static void first_attach(void)
{
    fx_contend(attach_first);
    attach_main();
}

static void come_and_go(int number)
{
    const uintptr_t id = own_kernel_id();
    fx_line_up();
    while (fx_another_lap(number, 8000)) {
        attach_as(number);
        const omrthread_t own = handles[number];
        omrthread_t again = NULL;
        expect_that(omrthread_attach(&again) == 0 && again == own, "a second attach gave another handle");
        omrthread_detach(own);
        expect_that(omrthread_self() == own, "a thread has lost its handle");
        expect_that(omrthread_get_category(own) == USER_CATEGORY(number), "a thread has another's category");
        expect_that(id == 0 || omrthread_get_osId(own) == id, "a thread has another's kernel number");
        expect_that(omrthread_set_category(own, USER_CATEGORY(4), J9THREAD_TYPE_SET_MODIFY) == 0
                        && omrthread_get_category(own) == USER_CATEGORY(4),
                    "a change of category was refused or lost");
        omrthread_detach(own);
        expect_that(omrthread_self() == NULL, "a handle outlasted its last detach");
    }
}

static void attaches(void)
{
    attach_main();
    fx_contend(come_and_go);
    expect_that(omrthread_self() == main_thread, "a thread has lost its handle");
}

static reader chosen;
static bool names_a_thread, pretends;
static fx_cpu at_start[FX_CONTENDERS];

/* The threads' times are hours apart, and differ in every digit. Only a lower bound is known for a neighbour's. */
static void read_own_and_neighbours(int number)
{
    static fx_atomic finished;
    const meter own = attached_meter(chosen);
    const int next = (number + 1) % FX_CONTENDERS;
    if (pretends) {
        fx_pretend_to_work((number + 1) * INT64_C(7200210000000), (number + 1) * INT64_C(3600170000000));
    }
    handles[number] = own.thread;
    at_start[number] = fx_thread_cpu();
    fx_line_up();
    const meter neighbours = meter_for(chosen, handles[next]);
    sample span = take_sample(&own);
    fx_cpu *most = &span.got.cpu;
    while (fx_another_lap(number, 8000)) {
        const reading got = take_reading(&own);
        expect_that(got.status == 0, "a reading failed");
        expect_that(got.cpu.user_ns >= most->user_ns && got.cpu.system_ns >= most->system_ns
                        && got.cpu.total_ns >= most->total_ns,
                    "a time dropped");
        *most = got.cpu;
        if (names_a_thread) {
            const int64_t margin_ns = INT64_C(600000000000);
            const fx_cpu least = at_start[next], later = {least.user_ns + margin_ns, 0, least.total_ns + margin_ns};
            expect_that(is_near(&(sample){chosen, least, take_reading(&neighbours), later}),
                        "a neighbour's time was refused, or was not its own");
        }
    }
    span.after = witness_for(chosen)();
    expect_that(is_near(&span), "a time was not the thread's own");
    for (fx_atomic_add(&finished, 1); fx_atomic_get(&finished) < FX_CONTENDERS;) {
        fx_sleep_ms(1);
    }
    detach_meter(&own);
}

static void readings(void)
{
    chosen = chosen_reader();
    const meter own = attached_meter(chosen);
    main_thread = own.thread;
    begin_samples();
    if (meter_answers(&own)) {
        names_a_thread = chosen == CPU_TIME || chosen == CPU_TIME_EX || chosen == USER_TIME;
        pretends = (names_a_thread ? follows_script_from_afar : follows_script)(&own);
        fx_contend(read_own_and_neighbours);
    }
}

int main(int argc, char **argv)
{
    static const scenario scenarios[] = {
        {"flags", flags}, {"first_attach", first_attach}, {"attaches", attaches}, {"readings", readings}};
    fx_begin(argc, argv);
    run_scenario(scenarios, COUNT_OF(scenarios));
    observe_mistakes();
    return shut_down_and_end(main_thread != NULL);
}
