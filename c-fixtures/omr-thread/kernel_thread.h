/* Threads as the kernel knows them. */
#ifndef TICKPROOF_OMR_KERNEL_THREAD_H
#define TICKPROOF_OMR_KERNEL_THREAD_H

#include "fixture.h"

FX_SOURCE("kernel_thread.c")

/* 0 where the contract does not say which number that is. */
uintptr_t own_kernel_id(void);
/* For a thread whose work is done. False if it may still be there: a library may keep its threads. */
bool await_gone(uintptr_t id);
/* The same in far shorter naps, where the system tells. */
void nap_until_gone(uintptr_t id);

#endif
