#include "records.h"

enum operand_kind { FIXED = 1, VARIABLE, ARRAY, CHAR6, BLOB };
enum encoding { STANDARD, REORDERED, LOCAL, PLAIN, AS_ARRAY, ENCODINGS };
enum { SELECT_BLOCK = 1, ARRAY_CODE_WIDTH = 4, ARRAY_ELEMENT_WIDTH = 5 };

static const struct abbreviation {
    size_t count;
    struct operand {
        enum operand_kind kind;
        unsigned width;
    } operands[MOST_OPERANDS];
} abbreviations[] = {
    [CODE_CONTAINER] = {2, {{FIXED, 32}, {FIXED, 2}}},
    [CODE_REMARK_VERSION] = {1, {{FIXED, 32}}},
    [CODE_STRINGS] = {1, {{BLOB, 0}}},
    [CODE_NAMED_FILE] = {1, {{BLOB, 0}}},
    [CODE_HEADER] = {4, {{FIXED, 3}, {VARIABLE, 6}, {VARIABLE, 6}, {VARIABLE, 8}}},
    [CODE_LOCATION] = {3, {{VARIABLE, 7}, {FIXED, 32}, {FIXED, 32}}},
    [CODE_HOTNESS] = {1, {{VARIABLE, 8}}},
    [CODE_LOCATED_ARGUMENT] = {5, {{VARIABLE, 7}, {VARIABLE, 7}, {VARIABLE, 7}, {FIXED, 32}, {FIXED, 32}}},
    [CODE_ARGUMENT] = {2, {{VARIABLE, 7}, {VARIABLE, 7}}},
};

static enum encoding encoding;

static enum encoding chosen_encoding(void)
{
    static const char *const names[ENCODINGS] = {"standard", "reordered", "local", "plain", "array"};
    for (enum encoding next = STANDARD; next < ENCODINGS; next++) {
        if (!fx_has_param("encoding") || fx_param_is("encoding", names[next])) {
            return next;
        }
    }
    fx_broken("unknown encoding", fx_param_text("encoding"));
}

static unsigned first_code(enum block block)
{
    return block == BLOCK_META ? CODE_CONTAINER : CODE_HEADER;
}

static unsigned last_code(enum block block)
{
    return block == BLOCK_META ? CODE_NAMED_FILE : CODE_ARGUMENT;
}

/* Its own inverse: maps a code to the one defined in its place. */
static unsigned in_order(enum block block, unsigned code)
{
    return encoding == REORDERED ? first_code(block) + last_code(block) - code : code;
}

static void put_abbreviation_id(struct bits *bits, enum block block, unsigned code)
{
    put_id(bits, FIRST_ABBREVIATION + in_order(block, code) - first_code(block));
}

static void define_operand(struct bits *bits, struct operand operand)
{
    put_fixed(bits, 0, 1);
    put_fixed(bits, operand.kind, 3);
    if (operand.kind == FIXED || operand.kind == VARIABLE) {
        put_variable(bits, operand.width, 5);
    }
}

static void define_abbreviations(struct bits *bits, enum block block)
{
    if (encoding == AS_ARRAY && block == BLOCK_REMARK) {
        put_id(bits, DEFINE_ABBREVIATION);
        put_variable(bits, 3, 5);
        define_operand(bits, (struct operand){FIXED, ARRAY_CODE_WIDTH});
        define_operand(bits, (struct operand){ARRAY, 0});
        define_operand(bits, (struct operand){VARIABLE, ARRAY_ELEMENT_WIDTH});
        return;
    }
    for (unsigned place = first_code(block); place <= last_code(block); place++) {
        const unsigned code = in_order(block, place);
        put_id(bits, DEFINE_ABBREVIATION);
        put_variable(bits, 1 + abbreviations[code].count, 5);
        put_fixed(bits, 1, 1);
        put_variable(bits, code, 8);
        for (size_t i = 0; i < abbreviations[code].count; i++) {
            define_operand(bits, abbreviations[code].operands[i]);
        }
    }
}

static void put_counted(struct bits *bits, const struct record *record, unsigned width)
{
    put_variable(bits, record->count, 6);
    for (size_t i = 0; i < record->count; i++) {
        put_variable(bits, record->operands[i], width);
    }
}

static void put_plain(struct bits *bits, const struct record *record)
{
    put_id(bits, PLAIN_RECORD);
    put_variable(bits, record->code, 6);
    put_counted(bits, record, 6);
}

struct bits begin_container(struct bytes *out)
{
    struct bits bits = {.out = out, .id_width = TOP_LEVEL_WIDTH};
    encoding = chosen_encoding();
    bytes_add_string(out, fx_has_param("magic") ? fx_param_text("magic") : "RMRK");
    put_block_start(&bits, BLOCK_INFO, 2);
    for (enum block block = BLOCK_META; block <= BLOCK_REMARK && encoding != LOCAL && encoding != PLAIN; block++) {
        put_plain(&bits, &(struct record){SELECT_BLOCK, 1, {block}});
        define_abbreviations(&bits, block);
    }
    put_extra_bits(&bits, "info");
    put_block_end(&bits);
    return bits;
}

void begin_block(struct bits *bits, enum block block)
{
    put_block_start(bits, block, (block == BLOCK_META ? 3 : 4) + (encoding == REORDERED ? 2 : 0));
    /* A blob cannot be written without an abbreviation. */
    if (encoding == LOCAL || (encoding == PLAIN && block == BLOCK_META)) {
        define_abbreviations(bits, block);
    }
}

static bool fits_abbreviation(enum block block, const struct record *record)
{
    if (record->code < first_code(block) || record->code > last_code(block) ||
        record->count != abbreviations[record->code].count) {
        return false;
    }
    for (size_t i = 0; i < record->count; i++) {
        const struct operand operand = abbreviations[record->code].operands[i];
        if (operand.kind == FIXED && record->operands[i] >> operand.width != 0) {
            return false;
        }
    }
    return true;
}

void put_record(struct bits *bits, enum block block, const struct record *record)
{
    if (encoding == PLAIN || !fits_abbreviation(block, record)) {
        put_plain(bits, record);
    } else if (encoding == AS_ARRAY && block == BLOCK_REMARK) {
        put_id(bits, FIRST_ABBREVIATION);
        put_fixed(bits, record->code, ARRAY_CODE_WIDTH);
        put_counted(bits, record, ARRAY_ELEMENT_WIDTH);
    } else {
        put_abbreviation_id(bits, block, (unsigned)record->code);
        for (size_t i = 0; i < record->count; i++) {
            const struct operand operand = abbreviations[record->code].operands[i];
            (operand.kind == FIXED ? put_fixed : put_variable)(bits, record->operands[i], operand.width);
        }
    }
}

void put_blob_record(struct bits *bits, enum code code, const void *data, size_t size)
{
    put_abbreviation_id(bits, BLOCK_META, code);
    put_blob(bits, data, size);
}

static void put_fields(struct bits *bits, const char *fields)
{
    for (const char *next = fields; *next != '\0'; next += strspn(next, ", ")) {
        if (strncmp(next, "align", 5) == 0) {
            put_word_padding(bits);
            next += 5;
            continue;
        }
        char *end;
        const bool is_variable = *next == 'v';
        const unsigned width = (unsigned)strtoul(next + is_variable, &end, 10);
        if (*end != ':') {
            fx_broken("cannot read the extra bits at", next);
        }
        (is_variable ? put_variable : put_fixed)(bits, strtoull(end + 1, &end, 10), width);
        next = end;
    }
}

void put_extra_bits(struct bits *bits, const char *place)
{
    for (int64_t i = 0; fx_param_is("extra_at", place) && i < fx_param_or("extra_times", 1); i++) {
        put_fields(bits, fx_param_text("extra_bits"));
    }
}
