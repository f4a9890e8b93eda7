/* The operating system's own CPU clocks, to read around a library's answer, and work to move them. */
#ifndef TICKPROOF_FX_WITNESS_H
#define TICKPROOF_FX_WITNESS_H

#include <stdint.h>

/* The total may come from a finer clock than its two parts. */
typedef struct {
    int64_t user_ns;
    int64_t system_ns;
    int64_t total_ns;
} fx_cpu;

typedef fx_cpu (*fx_witness)(void);
/* The calling thread's time. Skips the case on a system that does not tell. */
fx_cpu fx_thread_cpu(void);
fx_cpu fx_process_cpu(void);

/* The step in which the process's user and system times move when nothing prompts them. */
int64_t fx_cpu_tick_ns(void);

/* Each works until `witness` has seen that much more of that kind of time, however busy the
 * machine is. The case is inconclusive if the system keeps booking the work elsewhere. */
void fx_burn_user(fx_witness witness, int64_t amount_ns);
void fx_burn_system(fx_witness witness, int64_t amount_ns);

/* How far `value` is outside [low, high]: negative below, positive above, and 0 within. */
int64_t fx_off_by(int64_t value, int64_t low, int64_t high);

#endif
