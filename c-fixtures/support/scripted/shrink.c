#include "shrink.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"

size_t fx_shrink(void *steps, size_t count, size_t step_size, bool (*fails)(const void *steps, size_t count))
{
    char *const kept = steps;
    char *const trial = malloc(count * step_size);
    if (trial == NULL) {
        fx_broken("cannot shrink a failing sequence", "out of memory");
    }
    for (size_t before = count + 1; count < before;) {
        before = count;
        /* Runs of three and two are tried everywhere: a start, a wait and a stop often go only together. */
        for (size_t run = count / 2; run > 0; run = run > 6 ? run / 2 : run - 1) {
            for (size_t at = 0; at + run <= count;) {
                memcpy(trial, kept, at * step_size);
                memcpy(trial + at * step_size, kept + (at + run) * step_size, (count - at - run) * step_size);
                if (fails(trial, count - run)) {
                    count -= run;
                    memcpy(kept, trial, count * step_size);
                } else {
                    at += run > 3 ? run : 1;
                }
            }
        }
    }
    free(trial);
    return count;
}

void fx_tell(fx_story *story, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(story->data + story->size, sizeof story->data - story->size, format, arguments);
    va_end(arguments);
    story->size += strlen(story->data + story->size);
}
