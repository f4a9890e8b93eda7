/* The steps of the routines that ../routines.c lists. */
#ifndef TICKPROOF_OMR_ROUTINES_H
#define TICKPROOF_OMR_ROUTINES_H

#include <thread_api.h>

#include "circumstances/routines.h"
#include "fx_witness.h"

FX_SOURCE("clocks.c")
void fx_omr_find_clocks(void);
/* Every function that gives a time agrees with the system, or has refused from the start. */
bool fx_omr_read_times(fx_life *life);
bool fx_omr_work_between_readings(fx_life *life);
bool fx_omr_query_usage(fx_life *life);
bool fx_omr_sleep(fx_life *life);
void fx_omr_demand_near(const fx_life *life, const char *function, int64_t time_ns, int64_t least_ns, int64_t most_ns);

FX_SOURCE("threads.c")
typedef struct {
    const fx_life *life;
    omrthread_t handle;
    fx_gate started, released;
    bool has_run, has_finished;
    fx_cpu before, after;
    int64_t read_ns;
    uintptr_t kernel_id;
} fx_omr_worker;

/* A joinable thread with a name. */
void fx_omr_create(const fx_life *life, omrthread_t *handle, bool suspended, omrthread_entrypoint_t body, void *argument);
void fx_omr_create_suspended(fx_life *life);
bool fx_omr_resume_and_read(fx_life *life);
void fx_omr_join(fx_life *life);
bool fx_omr_run_detached(fx_life *life);
bool fx_omr_ask_for_a_huge_stack(fx_life *life);
void fx_omr_attach_again(fx_life *life);
void fx_omr_detach_again(fx_life *life);

FX_SOURCE("settings.c")
void fx_omr_init_attributes(fx_life *life);
bool fx_omr_set_attributes(fx_life *life);
void fx_omr_destroy_attributes(fx_life *life);
bool fx_omr_be_refused(fx_life *life);
void fx_omr_demand_status(const fx_life *life, const char *call, intptr_t status, intptr_t due);
#define DEMAND_STATUS(call, due) fx_omr_demand_status(life, #call, call, due)

#endif
