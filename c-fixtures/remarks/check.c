#include "check.h"

#include <stdio.h>
#include <stdlib.h>

void check_fetch(struct check *check)
{
    if (!check->is_over) {
        check->entry = LLVMRemarkParserGetNext(check->parser);
        check->is_over = check->entry == NULL;
    }
}

void check_compare(struct check *check)
{
    if (check->entry == NULL) {
        return;
    }
    const struct remarks *truth = &check->source->truth;
    const struct remark seen = reader_view(check->entry);
    check->is_over = check->count == truth->count;
    const char *field = check->is_over ? "not being in the input" : remark_difference(&seen, &truth->items[check->count]);
    check->count++;
    if (field != NULL && check->difference[0] == '\0') {
        snprintf(check->difference, sizeof check->difference, "remark %lu differs in %s", (unsigned long)check->count, field);
    }
    free(seen.arguments);
    reader_release(check->entry);
    check->entry = NULL;
}

void check_to_end(struct check *check)
{
    while (!check->is_over) {
        check_fetch(check);
        check_compare(check);
    }
}
