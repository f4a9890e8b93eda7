/* One way to call any of the eight time functions, and to set its answer beside the witness's. */
#ifndef TICKPROOF_OMR_READERS_H
#define TICKPROOF_OMR_READERS_H

#include <thread_api.h>

#include "fixture.h"
#include "fx_witness.h"

FX_SOURCE("readers.c")

typedef enum {
    THREAD_TIMES,
    CPU_TIME,
    CPU_TIME_EX,
    SELF_CPU_TIME,
    USER_TIME,
    SELF_USER_TIME,
    PROCESS_CPU_TIME,
    PROCESS_TIMES,
    READER_COUNT
} reader;

typedef struct {
    /* A function that returns the time itself has status 0, or the negative value that it returned. */
    int64_t status;
    /* Only the parts that the function gives. */
    fx_cpu cpu;
    bool wrote_output;
    bool wrote_elsewhere;
} reading;

bool gives_system(reader which);
fx_witness witness_for(reader which);
reader chosen_reader(void);

/* A thread's means of reading: its handle, and room for an output that ends at a guard page. */
typedef struct {
    reader which;
    omrthread_t thread;
    int64_t *output;
    size_t output_size;
} meter;

meter meter_for(reader which, omrthread_t thread);
/* Attaches the caller if the function needs that. A library of omrthread_get_thread_times alone is still judged. */
meter attached_meter(reader which);
/* Fills in a meter for each function that the library has and answers, and returns how many. */
int answering_meters(meter meters[READER_COUNT], omrthread_t self);
void detach_meter(const meter *own);
reading take_reading(const meter *with);

/* A reading, and what the witness said on either side of it. */
typedef struct {
    reader which;
    fx_cpu before;
    reading got;
    fx_cpu after;
} sample;

sample take_sample(const meter *own);
fx_cpu sample_error(const sample *taken);
void begin_samples(void);
/* Returns whether the call succeeded. A write is stray if it misses the output, or comes with a failure. */
bool observe_outcome(const reading *got);
void observe_sample(sample taken);
/* Observes one call that needs no witness. After a refusal there is nothing to measure. */
bool meter_answers(const meter *own);
int64_t in_ticks(int count);

#endif
