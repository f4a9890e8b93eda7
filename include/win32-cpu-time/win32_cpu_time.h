/* The CPU clocks of Windows. The declarations are the system's own: this header only gathers them. */
#ifndef WIN32_CPU_TIME_H
#define WIN32_CPU_TIME_H

#include <time.h>
#include <windows.h>

#endif
