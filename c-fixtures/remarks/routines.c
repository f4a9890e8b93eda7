/* Short uses of either remark API, for the circumstances and the ledger. */
#include "check.h"

#include <stdio.h>

#include "bytes.h"
#include "circumstances/routines.h"

enum { WRITTEN_REMARKS = 2, WRITTEN_ARGUMENTS = 3, WORD_ROOM = 40, TEXT_ROOM = 1200, LOADED_SOURCES = 7 };

typedef struct {
    struct source source;
    struct check check;
    struct remark remarks[WRITTEN_REMARKS];
    struct argument arguments[WRITTEN_REMARKS][WRITTEN_ARGUMENTS];
    char words[WRITTEN_REMARKS][4][WORD_ROOM];
    const char *message;
    char *message_at_first;
} reading;

static struct source loaded[LOADED_SOURCES];

static void load_sources(void)
{
    reader_begin();
    for (size_t i = 0; fx_param_lists("routines", "loaded") && i < LOADED_SOURCES; i++) {
        loaded[i] = source_load(i + 1);
    }
}

/* Each parser has a buffer of its own, at an address that an earlier one may have had. */
static void open_copy(fx_life *life, const char *data, size_t size)
{
    reading *self = life->state;
    char *copy = memcpy(fx_buffer(life, size + 1, 1), data, size);
    copy[size] = terminator_size() > 0 ? '\0' : ']';
    self->source.data = copy;
    self->source.size = size;
    self->check = (struct check){.source = &self->source, .parser = source_open(&self->source)};
    fx_demand(life, self->check.parser != NULL, "no parser was made");
}

static struct text as_text(const char *string)
{
    return (struct text){string, strlen(string)};
}

/* The last bytes of the two accented letters are spaces in some locales. */
static size_t write_remark(fx_life *life, size_t index, char *text)
{
    reading *self = life->state;
    const bool decodes = fx_param_or("decodes_strings", false);
    const unsigned long number = (unsigned long)((life->number * WRITTEN_REMARKS + index) % 100000000);
    const uint32_t line = (uint32_t)(1000 + number), column = number % 3 == 0 ? 0 : UINT32_MAX;
    char(*words)[WORD_ROOM] = self->words[index];
    snprintf(words[0], WORD_ROOM, "_Z9inline%08lu", number);
    snprintf(words[1], WORD_ROOM, "src/%08lu/voil\xC3\xA0", number);
    snprintf(words[2], WORD_ROOM, decodes ? "it's %08lu" : "it is %08lu", number);
    snprintf(words[3], WORD_ROOM, decodes ? "%08lu\t1.50" : "%08lu 1.50", number);
    const struct location location = {true, as_text(words[1]), line, column};
    struct argument *arguments = self->arguments[index];
    arguments[0] = (struct argument){as_text("String"), as_text(words[2]), {0}};
    arguments[1] = (struct argument){as_text("InlineCost"), as_text(words[3]), location};
    arguments[2] = (struct argument){as_text("Unit"), as_text("1.5\xC3\x85"), {0}};
    self->remarks[index] = (struct remark){
        remark_tag(1 + number % (REMARK_TYPES - 1)), as_text("inline"), as_text("NotInlined"), as_text(words[0]),
        location, number % 2 * (number + 1234567), WRITTEN_ARGUMENTS, WRITTEN_ARGUMENTS, arguments};
    return (size_t)sprintf(
        text,
        "--- %s\nPass: inline\nName: NotInlined\nDebugLoc: { File: '%s', Line: %lu, Column: %lu }\nFunction: %s\n"
        "Hotness: %lu\nArgs:\n  - String: '%s %08lu'\n  - InlineCost: %s%08lu%s\n"
        "    DebugLoc: { File: '%s', Line: %lu, Column: %lu }\n  - Unit: 1.5\xC3\x85\n...\n",
        self->remarks[index].type.data, words[1], (unsigned long)line, (unsigned long)column, words[0],
        (unsigned long)self->remarks[index].hotness, decodes ? "it''s" : "it is", number, decodes ? "\"" : "'", number,
        decodes ? "\\t1.50\"" : " 1.50'", words[1], (unsigned long)line, (unsigned long)column);
}

static void open_written(fx_life *life)
{
    reading *self = life->state;
    char text[TEXT_ROOM];
    size_t size = 0;
    for (size_t i = 0; i < WRITTEN_REMARKS; i++) {
        size += write_remark(life, i, text + size);
    }
    self->source.truth = (struct remarks){.count = WRITTEN_REMARKS, .items = self->remarks};
    open_copy(life, text, size);
}

static void open_loaded(fx_life *life)
{
    reading *self = life->state;
    self->source = loaded[life->number % LOADED_SOURCES];
    open_copy(life, self->source.data, self->source.size);
}

/* An entry is fetched in one step, and read and released in the next. */
static bool fetch_or_compare(fx_life *life)
{
    struct check *check = &((reading *)life->state)->check;
    if (life->uses % 2 == 0) {
        check_fetch(check);
    } else {
        check_compare(check);
    }
    fx_demand(life, !can.every_field || check->difference[0] == '\0', "%s", check->difference);
    return !check->is_over;
}

static void close_parser(fx_life *life, bool should_have_failed)
{
    reading *self = life->state;
    const LLVMRemarkParserRef parser = self->check.parser;
    const bool has_failed = LLVMRemarkParserHasError(parser);
    fx_demand(life, should_have_failed || !has_failed, "sound input was refused: %.200s",
              has_failed ? LLVMRemarkParserGetErrorMessage(parser) : "");
    fx_demand(life, has_failed || !should_have_failed, "a mistake in the input was not reported");
    fx_demand(life, self->check.count == self->source.truth.count, "%lu remarks came, not %lu",
              (unsigned long)self->check.count, (unsigned long)self->source.truth.count);
    reader_close(parser);
    fx_buffer_free((void *)self->source.data);
}

static void close_sound(fx_life *life)
{
    close_parser(life, false);
}

static void open_mistaken(fx_life *life)
{
    static const char *const mistakes[] = {
        "Function: f\nColour: red\n",
        "",
        "Function: f\nHotness: 99999999999999999999999\n",
        "Function: f\nDebugLoc: { File: a.c, Line: 1 }\n",
        "Function: f\nArgs:\n  - Callee: g\n  - {}\n",
        "Function: f\nHotness: 1,5\n",
    };
    reading *self = life->state;
    char text[TEXT_ROOM];
#if defined(FX_API_REMARKS_V1)
    if (life->number % 7 == 6 && fx_has_param("container")) {
        self->source.format = FORMAT_BITSTREAM;
        open_copy(life, "RMRK\xFF\xFF\xFF\xFF", 8);
        return;
    }
#endif
    size_t size = write_remark(life, 0, text);
    size += (size_t)sprintf(text + size, "--- !Passed\nPass: licm\nName: Hoisted\n%s...\n",
                            mistakes[life->number % (sizeof mistakes / sizeof *mistakes)]);
    self->source.truth = (struct remarks){.count = 1, .items = self->remarks};
    open_copy(life, text, size);
}

static bool meet_the_mistake(fx_life *life)
{
    reading *self = life->state;
    check_to_end(&self->check);
    self->message = LLVMRemarkParserGetErrorMessage(self->check.parser);
    fx_demand(life, self->message != NULL && self->message[0] != '\0', "a mistake in the input has no message");
    const size_t length = strlen(self->message);
    self->message_at_first = memcpy(zeroed(length, 1), self->message, length);
    return false;
}

static void close_mistaken(fx_life *life)
{
    reading *self = life->state;
    const char *message = LLVMRemarkParserGetErrorMessage(self->check.parser);
    fx_demand(life, message != NULL && strcmp(message, self->message_at_first) == 0, "the message changed from \"%.200s\"",
              self->message_at_first);
    fx_demand(life, strcmp(self->message, self->message_at_first) == 0, "the first message did not last");
    free(self->message_at_first);
    close_parser(life, true);
}

/* `loaded` reads what the case's parameters generate (source.h). */
static const fx_routine routines[] = {
    {"written", sizeof(reading), open_written, fetch_or_compare, close_sound, .is_error = false},
    {"loaded", sizeof(reading), open_loaded, fetch_or_compare, close_sound, .only_if_named = true},
    {"mistaken", sizeof(reading), open_mistaken, meet_the_mistake, close_mistaken, .is_error = true},
};

static const fx_routine_set set = {routines, sizeof routines / sizeof *routines, .prepare = load_sources};
FX_ROUTINES(set)
