#include "mistakes.h"

#include <stdlib.h>

#include "fx_atomic.h"

static fx_atomic mistake_count;
static const char *first_mistake = "";

void expect_that(bool holds, const char *otherwise)
{
    if (!holds && fx_atomic_add(&mistake_count, 1) == 0) {
        first_mistake = otherwise;
    }
}

void insist_that(bool holds, const char *otherwise)
{
    static pthread_mutex_t only_one_ends = PTHREAD_MUTEX_INITIALIZER;
    if (!holds) {
        pthread_mutex_lock(&only_one_ends);
        FX_STRING("mistake", otherwise);
        _Exit(fx_end());
    }
}

void observe_mistakes(void)
{
    FX_STRING("mistake", first_mistake);
}
