/* What the process holds. Each count is 0 on a system that does not tell. */
#ifndef TICKPROOF_LEDGER_HOLDINGS_H
#define TICKPROOF_LEDGER_HOLDINGS_H

#include "fixture.h"

FX_SOURCE("holdings.c")

/* The address space in use, whatever its protection. */
int64_t fx_mapped_bytes(void);
/* On Windows, handles too. */
int64_t fx_descriptor_count(void);
int64_t fx_thread_count(void);
int64_t fx_kernel_timer_count(void);
int64_t fx_thread_key_count(void);

#endif
