/* Writes remarks in the layout of LLVM's YAML output: padded keys, flow locations and minimal quoting. */
#include <stdio.h>

#include "generate.h"

enum { VALUE_COLUMN = 17, WRAPPING_FILE_LENGTH = 40 };
enum quoting { PLAIN, SINGLE, DOUBLE };

/* Generated strings end in a NUL, beyond their size. */
FX_HOT static enum quoting quoting_for(struct text text)
{
    if ((text.data[0] == '_' || (text.data[0] >= 'A' && text.data[0] <= 'Z')) && strspn(text.data, WORD_LETTERS) == text.size) {
        return PLAIN;
    }
    for (size_t i = 0; i < text.size; i++) {
        if ((unsigned char)text.data[i] < ' ') {
            return DOUBLE;
        }
    }
    return SINGLE;
}

static void put_escaped(struct bytes *out, char byte)
{
    static const char named[] = "\n\t\r\x1b\"\\", names[] = "ntre\"\\", digits[] = "0123456789ABCDEF";
    const char *found = memchr(named, byte, sizeof named - 1);
    if (found != NULL) {
        bytes_add(out, (char[]){'\\', names[found - named]}, 2);
    } else if ((unsigned char)byte < ' ') {
        bytes_add(out, (char[]){'\\', 'x', digits[byte >> 4], digits[byte & 0xF]}, 4);
    } else {
        bytes_add(out, &byte, 1);
    }
}

FX_HOT static void put_scalar(struct bytes *out, struct text text)
{
    const enum quoting quoting = quoting_for(text);
    if (quoting == PLAIN) {
        bytes_add(out, text.data, text.size);
        return;
    }
    const char *quote = quoting == SINGLE ? "'" : "\"";
    bytes_add_string(out, quote);
    for (size_t i = 0; i < text.size; i++) {
        if (quoting == DOUBLE) {
            put_escaped(out, text.data[i]);
        } else if (text.data[i] == '\'') {
            bytes_add_string(out, "''");
        } else {
            bytes_add(out, &text.data[i], 1);
        }
    }
    bytes_add_string(out, quote);
}

static void put_colon(struct bytes *out, size_t key_size)
{
    bytes_add(out, ":                ", key_size + 2 < VALUE_COLUMN ? VALUE_COLUMN - key_size : 2);
}

static void put_key(struct bytes *out, const char *key)
{
    bytes_add_string(out, key);
    put_colon(out, strlen(key));
}

static void put_field(struct bytes *out, const char *key, struct text value)
{
    put_key(out, key);
    put_scalar(out, value);
    bytes_add_string(out, "\n");
}

static void put_number(struct bytes *out, uint64_t number)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%llu", (unsigned long long)number);
    bytes_add_string(out, digits);
}

static void put_location(struct bytes *out, const char *indent, const struct location *location)
{
    if (!location->present) {
        return;
    }
    bytes_add_string(out, indent);
    put_key(out, "DebugLoc");
    bytes_add_string(out, "{ File: ");
    put_scalar(out, location->file);
    bytes_add_string(out, ", ");
    if (location->file.size > WRAPPING_FILE_LENGTH) {
        bytes_add_string(out, "\n                   ");
        bytes_add_string(out, indent);
    }
    bytes_add_string(out, "Line: ");
    put_number(out, location->line);
    bytes_add_string(out, ", Column: ");
    put_number(out, location->column);
    bytes_add_string(out, " }\n");
}

static void put_remark(struct bytes *out, const struct remark *remark)
{
    bytes_add_string(out, "--- ");
    bytes_add(out, remark->type.data, remark->type.size);
    bytes_add_string(out, "\n");
    put_field(out, "Pass", remark->pass);
    put_field(out, "Name", remark->name);
    put_location(out, "", &remark->location);
    put_field(out, "Function", remark->function);
    if (remark->hotness != 0) {
        put_key(out, "Hotness");
        put_number(out, remark->hotness);
        bytes_add_string(out, "\n");
    }
    for (size_t i = 0; i < remark->argument_count; i++) {
        bytes_add_string(out, i == 0 ? "Args:\n  - " : "  - ");
        put_scalar(out, remark->arguments[i].key);
        put_colon(out, remark->arguments[i].key.size);
        put_scalar(out, remark->arguments[i].value);
        bytes_add_string(out, "\n");
        put_location(out, "    ", &remark->arguments[i].location);
    }
    bytes_add_string(out, "...\n");
}

void write_yaml(struct bytes *out, const struct remarks *remarks)
{
    for (size_t i = 0; i < remarks->count; i++) {
        put_remark(out, &remarks->items[i]);
    }
}
