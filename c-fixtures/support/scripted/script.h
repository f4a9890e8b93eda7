/* Between the script in clock.c and the routes by which a system's clocks are read. A signal handler
 * may read a clock, so nothing that a route calls takes a lock. */
#ifndef TICKPROOF_SCRIPTED_SCRIPT_H
#define TICKPROOF_SCRIPTED_SCRIPT_H

#include "clock.h"
#include "fx_witness.h"

FX_SOURCE("linux_clocks.c")
FX_SOURCE("windows_clocks.c")
FX_SOURCE("other_clocks.c")

#define FX_NS_PER_S INT64_C(1000000000)

/* Whose CPU time: one of these, or a thread's key. */
#define FX_CALLING_THREAD UINT64_C(0)
#define FX_WHOLE_PROCESS UINT64_MAX

/* The script's answers. */
bool fx_script_holds(fx_clock clock, int64_t *time_ns);
int64_t fx_script_elapsed_ns(fx_elapsed_kind kind, int64_t real_ns);
/* Counts a request for CPU time, and tells whether it is to fail. */
bool fx_script_refuses_cpu(void);
fx_cpu fx_script_pretended(uint64_t whose);
/* Once the answer is settled, and before it is given. */
void fx_script_after_cpu_read(void);

/* Each system's part. */
bool fx_routes_exist(void);
/* Tells the calling thread from every other that the process has had. */
uint64_t fx_routes_thread_key(void);
int64_t fx_routes_real_ns(fx_elapsed_kind kind);

#endif
