/* Memory and files that are released too late or too soon, and caches that only look like leaks. */
#include "wrapper.h"

#include <fcntl.h>

static void *volatile lost;

static bool leaks_now(struct parser *parser)
{
    return IS("parser_leaks") || (IS("unread_parser_leaks") && parser->remarks + parser->nulls == 0) ||
           (IS("unfinished_parser_leaks") && parser->remarks > 0 && parser->nulls == 0) ||
           (IS("failed_parser_leaks") && real_flag(parser)) || (IS("call_after_the_end_leaks") && parser->nulls > 1) ||
           (IS("one_error_leaks") && real_flag(parser) && strstr(real_message(parser), needle) != NULL) ||
           (IS("empty_parser_leaks") && parser->size == 0) ||
           (IS("leaks_for") && memmem(parser->data, parser->size, needle, strlen(needle)) != NULL) ||
           (IS("large_input_leaks") && parser->size > 4096);
}

static void dispose(struct parser *parser)
{
    static void *quarantine[50];
    static size_t disposed;
    if (leaks_now(parser)) {
        lost = malloc(1);
    } else if (IS("file_left_open")) {
        open(".", O_RDONLY);
    } else if (IS("bounded_cache")) {
        void **slot = &quarantine[__atomic_fetch_add(&disposed, 1, __ATOMIC_RELAXED) % 50];
        free(__atomic_exchange_n(slot, malloc(100), __ATOMIC_ACQ_REL));
    }
    volatile struct parser *volatile stale = parser;
    real_dispose(parser);
    if (IS("parser_read_after_its_release")) {
        (void)stale->note;
    }
}

static const char *message(struct parser *parser)
{
    const char *text = real_message(parser);
    return text != NULL && IS("message_leaks") ? strdup(text) : text;
}

static const struct hooks hooks = {.message = message, .dispose = dispose};
