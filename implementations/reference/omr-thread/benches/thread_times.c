/* Prints the cost of omrthread_get_thread_times as a multiple of a bare getrusage. For Linux:
 *   tickproof export out
 *   cc -O2 -Iout/include/omr-thread thread_times.c -Lout/lib -ltickproof_omr_thread -Wl,-rpath,out/lib && ./a.out */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <thread_api.h>
#include <time.h>

enum { ROUNDS = 201, CALLS = 2000 };

static double cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median(double *values)
{
    qsort(values, ROUNDS, sizeof *values, ascending);
    return values[ROUNDS / 2];
}

int main(void)
{
    static double bare_ns[ROUNDS], library_ns[ROUNDS], ratios[ROUNDS];
    intptr_t failed = 0;
    /* Short rounds in turn, so that a change in the machine's load falls on both sides. */
    for (int round = 0; round < ROUNDS; round++) {
        struct rusage usage;
        omrthread_thread_time_t times;
        const double start = cpu_ns();
        for (int i = 0; i < CALLS; i++) {
            failed |= getrusage(RUSAGE_THREAD, &usage);
        }
        const double middle = cpu_ns();
        for (int i = 0; i < CALLS; i++) {
            failed |= omrthread_get_thread_times(&times);
        }
        library_ns[round] = (cpu_ns() - middle) / CALLS;
        bare_ns[round] = (middle - start) / CALLS;
        ratios[round] = library_ns[round] / bare_ns[round];
    }
    if (failed) {
        fputs("a call failed, so there is nothing to compare\n", stderr);
        return EXIT_FAILURE;
    }
    printf("omrthread_get_thread_times %.0f ns, getrusage %.0f ns, ratio %.3f (target: at most 1.1)\n",
           median(library_ns), median(bare_ns), median(ratios));
    return EXIT_SUCCESS;
}
