/* The object itself: its layout, its first state and its release. Nothing here needs a scripted
 * clock, and the MPI clock may be refused. */
#include "timer_api.h"

#include <stddef.h>

#include "fixture.h"
#include "guarded_heap.h"
#include "ledger/leaks.h"

static void use_every_timer(timer_set *set, int64_t sleep_ms)
{
    for (int call = 0; call < 2 * NUM_TIMERS; call++) {
        timers_set(set, call % NUM_TIMERS, call < NUM_TIMERS ? START_CALL : STOP_CALL);
        timers_get(set, call % NUM_TIMERS);
        if (call < NUM_TIMERS) {
            fx_sleep_ms(sleep_ms);
        }
    }
}

static void observe_header(void)
{
    static const int ids[] = {
        HDF5_FILE_OPENCLOSE,         HDF5_DATASET_CREATE,        HDF5_MPI_WRITE,
        HDF5_MPI_READ,
#if defined(FX_API_IO_TIMER)
        HDF5_FILE_READ_OPEN,         HDF5_FILE_READ_CLOSE,       HDF5_FILE_WRITE_OPEN,
        HDF5_FILE_WRITE_CLOSE,
#endif
        HDF5_FINE_WRITE_FIXED_DIMS,  HDF5_FINE_READ_FIXED_DIMS,  HDF5_GROSS_WRITE_FIXED_DIMS,
        HDF5_GROSS_READ_FIXED_DIMS,  HDF5_RAW_WRITE_FIXED_DIMS,  HDF5_RAW_READ_FIXED_DIMS,
    };
    FX_LIST("ids");
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++) {
        FX_INT("ids", ids[i]);
    }
    FX_INT("timers", NUM_TIMERS);
    FX_INT("system_type", SYSTEM_TYPE);
    FX_INT("mpi_type", MPI_TYPE);
    FX_INT("start", START_CALL);
    FX_INT("stop", STOP_CALL);
    FX_INT("totals_offset", offsetof(timer_set, total_time));
    FX_INT("mpi_stamps_offset", offsetof(timer_set, mpi_timer));
    FX_INT("system_stamps_offset", offsetof(timer_set, sys_timer));
    FX_INT("size", sizeof(timer_set));
    FX_INT("timeval_size", sizeof(struct timeval));
    FX_INT("double_alignment", offsetof(struct { int before; double value; }, value));
}

static void observe_members(void)
{
    timer_set *set = timers_new(SYSTEM_TYPE), *mpi_set = timers_new(MPI_TYPE);
    int misplaced = 0;
    use_every_timer(set, 2);
    /* Nothing asks for these totals before the members are read. */
    for (int call = 0; call < 2 * NUM_TIMERS; call++) {
        fx_sleep_ms(call == NUM_TIMERS ? 2 : 0);
        timers_set(set, call % NUM_TIMERS, call < NUM_TIMERS ? START_CALL : STOP_CALL);
    }
    for (int timer = 0; timer < NUM_TIMERS; timer++) {
        const double before_asking = set->total_time[timer], total = timers_get(set, timer);
        misplaced += before_asking != total || set->total_time[timer] != total;
    }
    FX_INT("misplaced_totals", misplaced);
    FX_BOOL("types_stored", (int)set->type == SYSTEM_TYPE && (int)mpi_set->type == MPI_TYPE);
    timers_destroy(set);
    timers_destroy(mpi_set);
}

/* Each batch is made in memory that the one before left full of totals. */
static void observe_fresh(int type)
{
    enum { BATCH = 40 };
    int missing = 0, nonzero = 0;
    for (int batch = 0; batch < 8; batch++) {
        timer_set *sets[BATCH];
        for (int i = 0; i < BATCH; i++) {
            sets[i] = timers_new(batch % 2 == 1 ? type : SYSTEM_TYPE);
            missing += sets[i] == NULL;
            for (int timer = 0; sets[i] != NULL && timer < NUM_TIMERS; timer++) {
                nonzero += timers_get(sets[i], timer) != 0;
            }
        }
        for (int call = 0; missing == 0 && batch % 2 == 0 && call < 2 * BATCH * NUM_TIMERS; call++) {
            fx_sleep_ms(call == BATCH * NUM_TIMERS ? 2 : 0);
            timers_set(sets[call % BATCH], call / BATCH % NUM_TIMERS, call < BATCH * NUM_TIMERS ? START_CALL : STOP_CALL);
        }
        for (int i = 0; missing == 0 && i < BATCH; i++) {
            timers_destroy(sets[i]);
        }
    }
    FX_INT("null_objects", missing);
    FX_INT("nonzero_totals", nonzero);
}

static void churn(void *chosen_type)
{
    static int round;
    const int type = *(int *)chosen_type;
    timer_set *set = timers_new(type), *unused = timers_new(type);
    use_every_timer(set, 0);
#if defined(FX_API_PIO_TIMER)
    set_timer_type(set, SYS_TIMER);
    get_timer_type(set);
#endif
    /* Half of the objects go while a timer runs. */
    if (round++ % 2 == 0) {
        timers_set(set, round / 2 % NUM_TIMERS, START_CALL);
    }
    timers_destroy(set);
    timers_destroy(unused);
}

/* The survivor shows that nothing still points at an object that is gone. */
static void observe_guarded(int type)
{
    fx_guard_heap();
    timer_set *survivor = timers_new(SYSTEM_TYPE);
    for (int round = 0; round < 4; round++) {
        churn(&type);
    }
    FX_REAL("survivors_total", timers_get(survivor, 0));
    use_every_timer(survivor, 0);
    timers_destroy(survivor);
}

static void observe_null(void)
{
    timer_set *bystander = timers_new(SYSTEM_TYPE);
    use_every_timer(bystander, 1);
    const double before = timers_get(bystander, 0);
    if (fx_param_is("call", "destroy")) {
        timers_destroy(NULL);
    } else {
        FX_BOOL("returned_null", timers_set(NULL, 0, fx_param_is("call", "start") ? START_CALL : STOP_CALL) == NULL);
    }
    FX_BOOL("bystander_kept", timers_get(bystander, 0) == before);
    timers_destroy(bystander);
}

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    int type = fx_param_is("clock", "mpi") ? MPI_TYPE : SYSTEM_TYPE;
    if (fx_param_is("look_at", "header")) {
        observe_header();
    } else if (fx_param_is("look_at", "members")) {
        observe_members();
    } else if (fx_param_is("look_at", "fresh")) {
        observe_fresh(type);
    } else if (fx_param_is("look_at", "heap")) {
        fx_observe_leaks(churn, &type, fx_param("rounds"), 0);
    } else if (fx_param_is("look_at", "guarded")) {
        observe_guarded(type);
    } else if (fx_param_is("look_at", "null")) {
        observe_null();
    } else {
        fx_broken("cannot look at", fx_param_text("look_at"));
    }
    return fx_end();
}
