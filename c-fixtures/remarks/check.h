/* Compares what a parser returns with the remarks that its source was generated from. */
#ifndef TICKPROOF_REMARKS_CHECK_H
#define TICKPROOF_REMARKS_CHECK_H

#include "source.h"

#include "fixture.h"

FX_SOURCE("check.c")

struct check {
    const struct source *source;
    LLVMRemarkParserRef parser;
    remark_entry entry; /* Fetched and not yet compared. */
    size_t count;
    int64_t lost;
    bool is_over, has_error;
    char difference[96]; /* The first, or empty. */
};

void check_fetch(struct check *check);
void check_compare(struct check *check);
void check_to_end(struct check *check);

#endif
