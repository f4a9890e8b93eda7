/* Mistakes in one string or number, which the setting `field` names ("all" for every one). */
#include "entry.h"

static const char *field;

__attribute__((constructor)) static void read_field(void)
{
    field = FAULT_TEXT("field");
}

static bool is_chosen(const char *name)
{
    return strcmp(field, name) == 0 || strcmp(field, "all") == 0;
}

static uint64_t low_bits(uint64_t value)
{
    return value & ((UINT64_C(1) << amount) - 1);
}

static uint32_t length_before(struct string text, int byte)
{
    const char *found = memchr(text.data, byte, text.size);
    return found == NULL ? text.size : (uint32_t)(found - text.data);
}

static struct string replaced(struct parser *parser, struct string text, const char *from, const char *to)
{
    const size_t from_size = strlen(from), to_size = strlen(to);
    char *start = parser_memory(parser, text.size * (to_size + 1)), *end = start;
    for (size_t i = 0; i < text.size;) {
        const bool matches = from_size <= text.size - i && memcmp(text.data + i, from, from_size) == 0;
        memcpy(end, matches ? to : text.data + i, matches ? to_size : 1);
        end += matches ? to_size : 1;
        i += matches ? from_size : 1;
    }
    return (struct string){start, (uint32_t)(end - start)};
}

static struct string changed_string(struct parser *parser, struct string text)
{
    if (IS("length_narrowed")) {
        text.size = (uint32_t)low_bits(text.size);
    } else if (IS("length_capped") && text.size > amount) {
        text.size = (uint32_t)amount;
    } else if (IS("short_at_one_length")) {
        text.size -= text.size == amount;
    } else if (IS("length_in_characters")) {
        for (uint32_t i = 0, size = text.size; i < size; i++) {
            text.size -= (text.data[i] & 0xC0) == 0x80;
        }
    } else if (IS("cut_at_byte")) {
        text.size = length_before(text, (int)amount);
    } else if (IS("trailing_space_dropped")) {
        text.size -= text.size > 0 && text.data[text.size - 1] == ' ';
    } else if (IS("leading_space_dropped") && text.size > 0 && text.data[0] == ' ') {
        text = (struct string){text.data + 1, text.size - 1};
    } else if (IS("replaced")) {
        text = replaced(parser, text, needle, FAULT_TEXT("by"));
    } else if (IS("interned_by_prefix") && text.size > amount) {
        struct string *last = (struct string *)parser->note;
        if (last != NULL && last->size == text.size && memcmp(last->data, text.data, (size_t)amount) == 0) {
            return *last;
        }
        parser->note = (uintptr_t)memcpy(parser_memory(parser, sizeof text), &text, sizeof text);
    } else if (IS("terminator_overflows")) {
        char *copy = memcpy(parser_memory(parser, text.size), text.data, text.size);
        copy[text.size] = '\0';
        text.data = copy;
    } else if (IS("terminator_overflows_a_full_buffer") && text.size <= amount) {
        char *copy = memcpy(parser_memory(parser, (size_t)amount), text.data, text.size);
        copy[text.size] = '\0';
        text.data = copy;
    } else if (IS("copied")) {
        text.data = text.size == 0 ? NULL : parser_copy(parser, text.data, text.size);
    }
    return text;
}

static uint64_t changed_number(uint64_t value)
{
    return IS("narrowed")         ? low_bits(value)
           : IS("saturated")      ? (value == low_bits(value) ? value : low_bits(UINT64_MAX))
           : IS("sign_extended")  ? (value >> 32 == 0 ? (uint64_t)(int32_t)value : value)
           : IS("through_float")  ? (value >> 63 == 0 ? (uint64_t)(float)value : value)
           : IS("through_double") ? (value >> 63 == 0 ? (uint64_t)(double)value : value)
           : IS("zero_test_narrowed") ? (low_bits(value) == 0 ? 0 : value)
           : IS("one_is_least")   ? value + (value == 0)
           : IS("largest_is_unset") && value == (UINT64_MAX >> (64 - amount)) ? 0
                                                                              : value;
}

static void change_string(struct parser *parser, const char *name, struct string *text)
{
    *text = is_chosen(name) ? changed_string(parser, *text) : *text;
}

static void change_number(const char *name, uint64_t *value)
{
    *value = is_chosen(name) ? changed_number(*value) : *value;
}

static void edit(struct parser *parser, struct entry *entry)
{
    if (strcmp(field, "tag") == 0) {
        entry->tag = changed_string(parser, entry->tag);
    }
    change_string(parser, "pass", &entry->pass);
    change_string(parser, "name", &entry->name);
    change_string(parser, "function", &entry->function);
    change_number("hotness", &entry->hotness);
    change_number("argument_count", &entry->stated_count);
    if (entry->at.present) {
        change_string(parser, "file", &entry->at.file);
        change_number("line", &entry->at.line);
        change_number("column", &entry->at.column);
    }
    for (struct argument *each = entry->arguments; each < entry->arguments + entry->count; each++) {
        change_string(parser, "key", &each->key);
        change_string(parser, "value", &each->value);
        if (each->at.present) {
            change_string(parser, "argument_file", &each->at.file);
            change_number("argument_line", &each->at.line);
            change_number("argument_column", &each->at.column);
        }
    }
}
