/* A remark apart from any API or format: what generators make and what readers give back. */
#ifndef TICKPROOF_REMARKS_REMARK_H
#define TICKPROOF_REMARKS_REMARK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct text {
    const char *data;
    size_t size;
};

struct location {
    bool present;
    struct text file;
    uint32_t line, column;
};

struct argument {
    struct text key, value;
    struct location location;
};

struct remark {
    struct text type; /* As a YAML tag. */
    struct text pass, name, function;
    struct location location;
    uint64_t hotness;
    uint32_t stated_arguments; /* The library's own count, which may disagree with its list. */
    size_t argument_count;
    struct argument *arguments;
};

struct remarks {
    size_t count;
    struct remark *items;
    struct text *vocabulary; /* Words that generated remarks share, held so that leak checkers can reach them. */
};

enum { REMARK_TYPES = 7 };
/* The tag for a value of the type enumeration. */
struct text remark_tag(unsigned type);

bool text_equal(struct text a, struct text b);
/* The name of the first field that differs, or NULL. */
const char *remark_difference(const struct remark *a, const struct remark *b);
/* A hash of every field, to learn later whether any has changed. */
uint64_t remark_digest(const struct remark *remark);

#endif
