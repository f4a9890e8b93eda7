/* Short uses of either timer API, for the circumstances and the ledger. Parameters:
 *   clock     "system" or "mpi"
 *   scripted  false leaves the clock alone, and then totals are not judged */
#include "timer_api.h"

#include "circumstances/routines.h"
#include "fx_atomic.h"
#include "scripted/trap.h"

#define ORIGIN_NS INT64_C(100000000000)
#define STRIDE_NS INT64_C(125000000)
enum { STEPS = 6, STEPS_OF_A_SHORT_LIFE = 4, UNKNOWN_CLOCK = 7 };

/* Time only moves on, by a stride for each call on any thread. A call may see any time from its own stride to the
 * last that was taken while it ran. */
typedef struct {
    size_t first, last;
} strides;
static fx_atomic strides_taken;

static bool is_scripted;
static int clock_type_used;
static double slack_s;

typedef struct {
    timer_set *set;
    strides started[NUM_TIMERS];
    double least_s[NUM_TIMERS], most_s[NUM_TIMERS];
} stopwatches;

static void read_parameters(void)
{
    is_scripted = fx_param_or("scripted", true);
    clock_type_used = fx_param_is("clock", "mpi") ? MPI_TYPE : SYSTEM_TYPE;
    slack_s = (double)fx_param("tick_ns") / 1e9 + 1e-6;
    if (is_scripted && fx_param("traps_clock_reads")) {
        fx_clock_trap();
    }
}

static size_t take_stride(void)
{
    const size_t stride = fx_atomic_add(&strides_taken, 1) + 1;
    for (int clock = 0; is_scripted && clock < FX_CLOCK_COUNT; clock++) {
        fx_clock_set((fx_clock)clock, ORIGIN_NS + (int64_t)stride * STRIDE_NS);
    }
    return stride;
}

static strides mark(const fx_life *life, int timer, int operation)
{
    const stopwatches *self = life->state;
    const size_t first = take_stride();
    const timer_set *answer = timers_set(self->set, timer, operation);
    fx_demand(life, answer == self->set, "a start or a stop did not return its object");
    return (strides){first, fx_atomic_get(&strides_taken)};
}

static void book(stopwatches *self, int timer, strides from, strides to)
{
    self->least_s[timer] += ((double)to.first - (double)from.last) * STRIDE_NS / 1e9 - slack_s;
    self->most_s[timer] += ((double)to.last - (double)from.first) * STRIDE_NS / 1e9 + slack_s;
}

static void demand_total(const fx_life *life, int timer)
{
    const stopwatches *self = life->state;
    const double total = timers_get(self->set, timer);
    fx_demand(life, !is_scripted || (total >= self->least_s[timer] && total <= self->most_s[timer]),
              "timer %d has %.6f s, not between %.6f and %.6f", timer, total, self->least_s[timer], self->most_s[timer]);
}

static void make_object(fx_life *life)
{
    stopwatches *self = life->state;
    take_stride();
    self->set = timers_new(clock_type_used);
    fx_demand(life, self->set != NULL, "no object was made");
    for (int timer = 0; timer < NUM_TIMERS; timer++) {
        demand_total(life, timer);
    }
#if defined(FX_API_PIO_TIMER)
    set_timer_type(self->set, (clock_type)(MPI_TYPE + SYSTEM_TYPE - clock_type_used));
    set_timer_type(self->set, (clock_type)clock_type_used);
#endif
}

/* A gross interval around a fine one, and a third that overlaps the fine one. Some lives end with two still open. */
static bool start_or_stop(fx_life *life)
{
    stopwatches *self = life->state;
    const int reads = (int)(life->number % 2), other = (int)(life->number / 2 % 4);
    const int gross = HDF5_GROSS_WRITE_FIXED_DIMS + reads, fine = HDF5_FINE_WRITE_FIXED_DIMS + reads;
    const int timer = (const int[STEPS]){gross, other, fine, other, fine, gross}[life->uses];
    if (life->uses < STEPS / 2) {
        self->started[timer] = mark(life, timer, START_CALL);
    } else {
        book(self, timer, self->started[timer], mark(life, timer, STOP_CALL));
    }
    demand_total(life, timer);
#if defined(FX_API_IO_TIMER)
    if (life->uses + 1 == STEPS) {
        const int opening = reads ? HDF5_FILE_READ_OPEN : HDF5_FILE_WRITE_OPEN;
        book(self, opening, self->started[gross], self->started[fine]);
        demand_total(life, opening);
    }
#else
    fx_demand(life, (int)get_timer_type(self->set) == clock_type_used, "the clock type does not read back");
#endif
    return life->uses + 1 < (life->number % 5 == 4 ? STEPS_OF_A_SHORT_LIFE : STEPS);
}

static void destroy_object(fx_life *life)
{
    const stopwatches *self = life->state;
    take_stride();
    for (int timer = HDF5_FILE_OPENCLOSE; timer <= HDF5_MPI_READ; timer++) {
        demand_total(life, timer);
    }
    timers_destroy(self->set);
}

static bool be_refused(fx_life *life)
{
    take_stride();
#if defined(FX_API_IO_TIMER)
    timer_set *set = timers_new(UNKNOWN_CLOCK);
    fx_demand(life, set == NULL || timers_set(set, 0, (int)(life->number % 2)) == NULL, "an unknown clock was not refused");
    timers_destroy(set);
#else
    fx_demand(life, timers_set(NULL, 0, (int)(life->number % 2)) == NULL, "set_time on NULL did not return NULL");
#endif
    timers_destroy(NULL);
    return false;
}

static const fx_routine routines[] = {
    {"object", sizeof(stopwatches), make_object, start_or_stop, destroy_object, .is_error = false},
    {"refusal", .use = be_refused, .is_error = true},
};

static const fx_routine_set set = {routines, sizeof routines / sizeof *routines, .prepare = read_parameters};
FX_ROUTINES(set)
