/* Mistakes in which remarks are returned, and in what parsers share. */
#include "wrapper.h"

#include <sched.h>

static struct parser *volatile latest;
static struct parser *table[256];
static size_t made;
static bool any_failed;
static _Thread_local bool is_set_up;
static char shared_message[256];

static void prepare(struct parser *parser)
{
    static const char *known_address;
    static char *known_content;
    static uint64_t known_size;
    latest = parser;
    if (IS("parser_table_wraps")) {
        table[parser->note = made++ % 256] = parser;
    } else if (IS("bound_to_its_thread")) {
        is_set_up = true;
    } else if (IS("content_cached_by_address")) {
        if (parser->data != known_address) {
            known_address = parser->data;
            known_content = memcpy(malloc(parser->size + 1), parser->data, known_size = parser->size);
        }
        parser->data = known_content;
        parser->size = known_size;
    } else if (IS("error_flagged_at_creation") || IS("error_hides_earlier_remarks")) {
        struct parser *scout = memcpy(malloc(sizeof *scout), parser, sizeof *scout);
        real_open(scout);
        for (entry_ref entry; (entry = real_next(scout)) != NULL;) {
            real_release(entry);
        }
        parser->note = (uintptr_t)real_flag(scout);
        real_dispose(scout);
    }
}

/* Starts again at the next document marker after the remarks that were returned, and one more. */
static void resume_after_the_error(struct parser *parser)
{
    const char *end = parser->data + parser->size, *rest = parser->data;
    for (int64_t i = 0; i <= parser->remarks && rest != NULL; i++) {
        rest = memmem(rest + 1, (size_t)(end - rest - 1), "\n--- ", 5);
    }
    if (rest != NULL) {
        parser->data = rest;
        parser->size = (uint64_t)(end - rest);
        parser->remarks = 0;
        real_open(parser);
    }
}

static entry_ref next(struct parser *parser)
{
    if (IS("one_position_for_all")) {
        parser = latest;
    } else if (IS("parser_table_wraps")) {
        parser = table[parser->note];
    } else if (IS("current_parser_is_global")) {
        latest = parser;
        sched_yield();
        parser = latest;
    } else if (IS("bound_to_its_thread") && !is_set_up) {
        return NULL;
    } else if (IS("stops_early") && parser->remarks == amount) {
        return NULL;
    } else if (IS("restarts_after_the_end") && parser->nulls == amount && !real_flag(parser)) {
        real_open(parser);
    } else if (IS("resumes_after_an_error") && real_flag(parser) && strstr(real_message(parser), needle) != NULL) {
        resume_after_the_error(parser);
    } else if (IS("error_hides_earlier_remarks") && parser->note) {
        refuse(parser);
    }
    entry_ref entry = real_next(parser);
    if (IS("skips_one") && entry != NULL && parser->remarks == amount) {
        real_release(entry);
        entry = real_next(parser);
    }
    any_failed |= IS("error_flag_is_global") && real_flag(parser);
    return entry;
}

static LLVMBool flag(struct parser *parser)
{
    return real_flag(parser) || any_failed || (IS("error_flagged_at_creation") && parser->note);
}

static const char *message(struct parser *parser)
{
    const char *text = real_message(parser);
    return text != NULL && IS("message_buffer_is_global") ? strncpy(shared_message, text, sizeof shared_message - 1) : text;
}

static const struct hooks hooks = {.prepare = prepare, .next = next, .flag = flag, .message = message};

uint32_t LLVMRemarkVersion(void)
{
    return IS("version_of_the_other_api") ? !REMARKS_API_VERSION : REMARKS_API_VERSION;
}
