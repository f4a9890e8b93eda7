#include "watched.h"

#include <stdlib.h>
#include <string.h>

#if defined(__linux__) && defined(__has_include)
#if __has_include(<valgrind/valgrind.h>)
#include <valgrind/valgrind.h>
#endif
#endif

static bool leaks_are_excused;

bool fx_under_valgrind(void)
{
    const char *preloaded = getenv("LD_PRELOAD");
    return preloaded != NULL && strstr(preloaded, "vgpreload") != NULL;
}

#if defined(__linux__)
/* Every sanitizer's runtime has this, whether the fixture or only the library brought it. */
extern void __sanitizer_set_report_path(const char *path) __attribute__((weak));
#endif

bool fx_under_sanitizer(void)
{
#if defined(__linux__)
    return __sanitizer_set_report_path != NULL;
#else
    return false;
#endif
}

#if defined(__linux__)
/* LeakSanitizer asks the program. */
__attribute__((visibility("default"))) int __lsan_is_turned_off(void)
{
    return leaks_are_excused;
}
#endif

void fx_excuse_leaks(void)
{
    leaks_are_excused = true;
#if defined(VALGRIND_CLO_CHANGE)
    VALGRIND_CLO_CHANGE("--leak-check=no");
#endif
}
