/* More threads, handles and attributes than a fixed table, a narrow index or a weak hash can tell apart. */
#include <thread_api.h>

#include "actors.h"
#include "following.h"
#include "fx_atomic.h"
#include "mistakes.h"

static omrthread_t main_thread;
static bool has_clock, pretends;

typedef struct {
    actor thread; /* First, so that a job can find the rest. */
    uint32_t category;
    int64_t cpu_ns, earlier_ns, read_ns;
} member;

static void introduce(actor *self)
{
    static fx_atomic introduced;
    member *own = (member *)self;
    if (self->origin == ACTOR_IS_PLAIN) {
        omrthread_attr_t attr = joinable_attributes(own->category);
        must_succeed(omrthread_attach_ex(&self->handle, &attr), "omrthread_attach_ex");
        omrthread_attr_destroy(&attr);
    }
    if (pretends) {
        fx_pretend_to_work((int64_t)(fx_atomic_add(&introduced, 1) + 1) * INT64_C(1000000000), 0);
    }
    own->cpu_ns = has_clock ? fx_thread_cpu().total_ns : 0;
}

static void look_at_self(actor *self)
{
    expect_that(omrthread_self() == self->handle, "a thread has lost its handle");
    ((member *)self)->cpu_ns = has_clock ? fx_thread_cpu().total_ns : 0;
}

static void admit(member *fresh, int number)
{
    *fresh = (member){.category = USER_CATEGORY(number % 5)};
    start_actor(&fresh->thread, number % 3 == 0 ? 0 : fresh->category, true);
    hand_over(&fresh->thread, introduce);
}

static void read_clock_of(member *one)
{
    await_job(&one->thread);
    one->earlier_ns = one->cpu_ns;
    one->read_ns = has_clock ? omrthread_get_cpu_time(one->thread.handle) : 0;
    hand_over(&one->thread, look_at_self);
}

static void inspect(member *one)
{
    const omrthread_t handle = one->thread.handle;
    await_job(&one->thread);
    expect_that(fx_off_by(one->read_ns, one->earlier_ns - in_ticks(2), one->cpu_ns + in_ticks(2)) == 0,
                "a thread's CPU time was refused, or was not its own");
    expect_that(omrthread_get_category(handle) == one->category, "a thread has another's category");
    expect_that(one->thread.kernel_id == 0 || omrthread_get_osId(handle) == one->thread.kernel_id,
                "a thread has another's kernel number");
}

/* Those that leave make holes in the library's table, and others take their places.
 * Each stage is begun for all before any is waited for, since on a busy machine every wait costs a time slice. */
static void many_threads(void)
{
    static member members[LARGEST_CROWD];
    const int count = make_room_for_crowd();
    const meter own = meter_for(CPU_TIME, main_thread);
    has_clock = take_reading(&own).status == 0;
    pretends = has_clock && follows_script_from_afar(&own);
    for (int i = 0; i < count; i++) {
        admit(&members[i], i);
    }
    for (int i = 0; i < count; i += 7) {
        retire_actor(&members[i].thread);
    }
    for (int i = 0; i < count; i += 14) {
        admit(&members[i], i + 1);
    }
    for (int i = 0; i < count; i++) {
        if (i % 14 != 7) {
            read_clock_of(&members[i]);
        }
    }
    for (int i = 0; i < count; i++) {
        if (i % 14 != 7) {
            inspect(&members[i]);
        }
    }
    for (int i = 0; i < count; i++) {
        begin_retiring(&members[i].thread);
    }
    for (int i = 0; i < count; i++) {
        retire_actor(&members[i].thread);
    }
}

static void attach_often(void *unused)
{
    const int64_t deadline_ns = fx_wall_ns() + INT64_C(3000000000);
    (void)unused;
    /* The deadline only spares an emulator. */
    for (int i = 0; i < 66000 && (i % 1024 != 0 || fx_wall_ns() < deadline_ns); i++) {
        omrthread_t own = NULL;
        must_succeed(omrthread_attach(&own), "omrthread_attach");
        expect_that(own != main_thread, "two threads share a handle");
        expect_that(omrthread_get_category(own) == J9THREAD_CATEGORY_SYSTEM_THREAD, "a new handle has an old category");
        omrthread_set_category(own, USER_CATEGORY(1), J9THREAD_TYPE_SET_MODIFY);
        omrthread_detach(own);
    }
}

static void many_attaches(void)
{
    fx_thread thread;
    omrthread_set_category(main_thread, USER_CATEGORY(0), J9THREAD_TYPE_SET_MODIFY);
    fx_thread_start(&thread, attach_often, NULL);
    fx_thread_join(&thread);
    expect_that(omrthread_self() == main_thread && omrthread_get_category(main_thread) == USER_CATEGORY(0),
                "an old handle was given to another thread");
}

static void use_many_attributes(void *unused)
{
    static omrthread_attr_t attrs[5000];
    (void)unused;
    for (size_t i = 0; i < COUNT_OF(attrs); i++) {
        attrs[i] = joinable_attributes(USER_CATEGORY(i % 5));
    }
    for (size_t i = 0; i < COUNT_OF(attrs); i++) {
        omrthread_t own = NULL;
        must_succeed(omrthread_attach_ex(&own, &attrs[i]), "omrthread_attach_ex");
        expect_that(omrthread_get_category(own) == USER_CATEGORY(i % 5), "attributes have another's category");
        omrthread_detach(own);
        expect_that(omrthread_attr_destroy(&attrs[i]) == 0, "attributes could not be destroyed");
    }
}

static void many_attributes(void)
{
    fx_thread thread;
    fx_thread_start(&thread, use_many_attributes, NULL);
    fx_thread_join(&thread);
}

int main(int argc, char **argv)
{
    static const scenario scenarios[] = {
        {"many_threads", many_threads}, {"many_attaches", many_attaches}, {"many_attributes", many_attributes}};
    fx_begin(argc, argv);
    must_succeed(omrthread_attach(&main_thread), "omrthread_attach");
    run_scenario(scenarios, COUNT_OF(scenarios));
    observe_mistakes();
    return shut_down_and_end(true);
}
