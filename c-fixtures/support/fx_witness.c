#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* RUSAGE_THREAD */
#endif

#if defined(_WIN32)
#include <windows.h>
#else
#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>
#endif
#if defined(__APPLE__)
#include <mach/mach.h>
#endif

#include "fixture.h"
#include "fx_witness.h"

enum { NS_PER_US = 1000, NS_PER_S = 1000000000 };
/* A spell of work is near a millisecond. Asking the time more often invites the scheduler to switch
 * threads between ticks, and ticks are how most systems tell user from system time. */
enum { SPINS_PER_SPELL = 400000, BLOCKS_PER_SPELL = 64, BLOCK_BYTES = 256 * 1024 };

static fx_cpu from_parts(int64_t user_ns, int64_t system_ns)
{
    const fx_cpu cpu = {user_ns, system_ns, user_ns + system_ns};
    return cpu;
}

static void demand(bool clock_was_read)
{
    if (!clock_was_read) {
        fx_inconclusive("the system would not read its own CPU clock");
    }
}

#if defined(_WIN32)

static int64_t filetime_ns(FILETIME time)
{
    return ((int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * 100;
}

fx_cpu fx_thread_cpu(void)
{
    FILETIME created, ended, kernel, user;
    demand(GetThreadTimes(GetCurrentThread(), &created, &ended, &kernel, &user));
    return from_parts(filetime_ns(user), filetime_ns(kernel));
}

fx_cpu fx_process_cpu(void)
{
    FILETIME created, ended, kernel, user;
    demand(GetProcessTimes(GetCurrentProcess(), &created, &ended, &kernel, &user));
    return from_parts(filetime_ns(user), filetime_ns(kernel));
}

/* Page faults on fresh memory. */
static void work_in_kernel(void)
{
    for (int i = 0; i < BLOCKS_PER_SPELL / 8; i++) {
        volatile char *block = VirtualAlloc(NULL, BLOCK_BYTES, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
        if (block == NULL) {
            fx_inconclusive("the system refused memory");
        }
        for (int offset = 0; offset < BLOCK_BYTES; offset += 4096) {
            block[offset] = 1;
        }
        VirtualFree((void *)block, 0, MEM_RELEASE);
    }
}

#else

static int64_t span_ns(int64_t seconds, int64_t microseconds)
{
    return seconds * NS_PER_S + microseconds * NS_PER_US;
}

static fx_cpu from_usage(const struct rusage *usage)
{
    return from_parts(span_ns(usage->ru_utime.tv_sec, usage->ru_utime.tv_usec),
                      span_ns(usage->ru_stime.tv_sec, usage->ru_stime.tv_usec));
}

static fx_cpu usage_of(int who)
{
    struct rusage usage;
    demand(getrusage(who, &usage) == 0);
    return from_usage(&usage);
}

fx_cpu fx_thread_cpu(void)
{
#if defined(__linux__) && defined(RUSAGE_THREAD)
    /* The clock goes first: reading it brings getrusage, which can be a tick behind, up to date. */
    struct timespec total;
    demand(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &total) == 0);
    fx_cpu cpu = usage_of(RUSAGE_THREAD);
    cpu.total_ns = span_ns(total.tv_sec, 0) + total.tv_nsec;
    return cpu;
#elif defined(__APPLE__)
    thread_basic_info_data_t info;
    mach_msg_type_number_t count = THREAD_BASIC_INFO_COUNT;
    const mach_port_t self = pthread_mach_thread_np(pthread_self());
    demand(thread_info(self, THREAD_BASIC_INFO, (thread_info_t)&info, &count) == KERN_SUCCESS);
    return from_parts(span_ns(info.user_time.seconds, info.user_time.microseconds),
                      span_ns(info.system_time.seconds, info.system_time.microseconds));
#elif defined(_AIX)
    static __thread bool started;
    struct rusage usage;
    if (!started) {
        started = pthread_getrusage_np(pthread_self(), &usage, PTHRDSINFO_RUSAGE_START) == 0;
    }
    demand(pthread_getrusage_np(pthread_self(), &usage, PTHRDSINFO_RUSAGE_COLLECT) == 0);
    return from_usage(&usage);
#elif defined(RUSAGE_THREAD)
    return usage_of(RUSAGE_THREAD);
#else
    fx_skip("there is no witness for a thread's CPU time on this system");
#endif
}

fx_cpu fx_process_cpu(void)
{
    return usage_of(RUSAGE_SELF);
}

/* The kernel clears the block. It is static because a library's threads may have tiny stacks. */
static void work_in_kernel(void)
{
    static char block[BLOCK_BYTES];
    const int zeros = open("/dev/zero", O_RDONLY);
    for (int i = 0; i < BLOCKS_PER_SPELL; i++) {
        if (read(zeros, block, sizeof block) < 0) {
            fx_inconclusive("cannot read /dev/zero");
        }
    }
    close(zeros);
}

#endif

static void work_in_user_mode(void)
{
    volatile uint32_t state = 1;
    for (int i = 0; i < SPINS_PER_SPELL; i++) {
        state = state * 5 + 1;
    }
}

int64_t fx_cpu_tick_ns(void)
{
    int64_t smallest_ns = INT64_MAX;
    int64_t last_ns = fx_process_cpu().total_ns;
    for (int steps = 0; steps < 3;) {
        const int64_t now_ns = fx_process_cpu().total_ns;
        if (now_ns != last_ns) {
            smallest_ns = now_ns - last_ns < smallest_ns ? now_ns - last_ns : smallest_ns;
            last_ns = now_ns;
            steps++;
        }
    }
    return smallest_ns;
}

static void burn(fx_witness witness, bool in_kernel, int64_t amount_ns)
{
    const int64_t patience_ns = 4 * amount_ns + (int64_t)3 * NS_PER_S;
    const fx_cpu start = witness();
    for (fx_cpu now = start; (in_kernel ? now.system_ns - start.system_ns : now.user_ns - start.user_ns) < amount_ns;
         now = witness()) {
        if (now.total_ns - start.total_ns > patience_ns) {
            fx_inconclusive(in_kernel ? "the system books kernel work as user time"
                                      : "the system books user work as system time");
        }
        (in_kernel ? work_in_kernel : work_in_user_mode)();
    }
}

void fx_burn_user(fx_witness witness, int64_t amount_ns)
{
    burn(witness, false, amount_ns);
}

void fx_burn_system(fx_witness witness, int64_t amount_ns)
{
    burn(witness, true, amount_ns);
}

int64_t fx_off_by(int64_t value, int64_t low, int64_t high)
{
    if (value < low) {
        return low > 0 && value < INT64_MIN + low ? INT64_MIN : value - low;
    }
    return value > high ? value - high : 0;
}
