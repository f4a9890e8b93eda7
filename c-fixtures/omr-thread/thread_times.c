#include "thread_times.h"

struct omrthread_thread_time_t;
intptr_t omrthread_get_thread_times(struct omrthread_thread_time_t *times);

intptr_t call_get_thread_times(int64_t times_ns[2])
{
    return omrthread_get_thread_times((struct omrthread_thread_time_t *)times_ns);
}
