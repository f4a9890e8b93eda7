/* Mistakes in reporting errors. `needle` picks errors by the reference's words for them. */
#include "wrapper.h"

#include <stdio.h>

static bool is_picked(struct parser *parser)
{
    const char *message = real_message(parser);
    return message != NULL && strstr(message, needle) != NULL;
}

static bool is_syntax_error(struct parser *parser)
{
    return real_flag(parser) && strstr(real_message(parser), ".\n\n") == NULL;
}

static bool is_hidden(struct parser *parser)
{
    return (IS("swallowed") && is_picked(parser)) || (IS("syntax_error_swallowed") && is_syntax_error(parser)) ||
           (IS("error_after_remarks_swallowed") && parser->remarks >= amount) ||
           (IS("error_in_the_first_remark_swallowed") && parser->remarks == 0) ||
           (IS("error_cleared_by_the_next_call") && parser->nulls > 1);
}

static entry_ref next(struct parser *parser)
{
    if (IS("stops_at_a_malformed_remark") && is_picked(parser)) {
        return NULL;
    }
    if (IS("message_freed_by_the_next_call")) {
        free((void *)parser->note);
        parser->note = 0;
    }
    const entry_ref entry = real_next(parser);
    if (IS("aborts") && is_picked(parser)) {
        abort();
    }
    return entry;
}

static LLVMBool flag(struct parser *parser)
{
    if (!real_flag(parser)) {
        return IS("end_is_an_error") && parser->nulls >= amount;
    }
    return is_hidden(parser)                   ? 0
           : IS("flag_is")                     ? (LLVMBool)amount
           : IS("flag_cleared_by_reading_it") ? parser->note++ == 0
                                               : 1;
}

static const char *reworded(struct parser *parser, const char *message)
{
    char *text = parser_memory(parser, 64);
    snprintf(text, 64, "Fehler – %zu Zeichen", strlen(message));
    if (IS("logs_to_stderr")) {
        fprintf(stderr, "%s\n", text);
    }
    return text;
}

static const char *message(struct parser *parser)
{
    const char *text = real_message(parser);
    if (text == NULL || is_hidden(parser)) {
        const bool is_blank = IS("no_error_is_an_empty_message") || (IS("end_has_a_message") && parser->nulls > 0);
        return is_blank ? "" : NULL;
    }
    if (IS("message_absent") && is_picked(parser)) {
        return NULL;
    }
    if (IS("message_unterminated")) {
        char *block = memset(parser_memory(parser, strlen(text) + 9), 0xAA, strlen(text) + 8);
        block[strlen(text) + 8] = '\0';
        return memcpy(block, text, strlen(text));
    }
    if (IS("message_freed_by_the_next_call")) {
        parser->note = parser->note != 0 ? parser->note : (uintptr_t)strdup(text);
        return (const char *)parser->note;
    }
    if (IS("message_given_once")) {
        return parser->note++ == 0 ? text : NULL;
    }
    if (IS("message_used_as_a_format")) {
        char *block = parser_memory(parser, 256);
        snprintf(block, 256, text, 1, 1, 1, 1, 1, 1);
        return block;
    }
    if (IS("message_overflows")) {
        return strcpy(parser_memory(parser, (size_t)amount), text);
    }
    return IS("other_wording") || IS("logs_to_stderr") ? reworded(parser, text) : IS("one_wording") ? "error" : text;
}

static const struct hooks hooks = {.next = next, .flag = flag, .message = message};
