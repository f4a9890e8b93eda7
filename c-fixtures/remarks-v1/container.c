#include "container.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "records.h"

enum { TYPE_LINK = 0, TYPE_REMARKS_FILE = 1, TYPE_STANDALONE = 2 };

enum { MOST_SHARED_STRINGS = 256 };

struct content {
    struct bytes strings, records;
    const char *first_strings[MOST_SHARED_STRINGS];
    uint64_t string_count;
};

/* A string from a generator's vocabulary is stored once, as compilers do. */
static uint64_t add_string(struct content *content, struct text text)
{
    if (content->string_count < MOST_SHARED_STRINGS) {
        for (uint64_t i = 0; i < content->string_count; i++) {
            if (content->first_strings[i] == text.data) {
                return i;
            }
        }
        content->first_strings[content->string_count] = text.data;
    }
    bytes_add(&content->strings, text.data, text.size);
    bytes_add(&content->strings, "", 1);
    return content->string_count++;
}

static void add_record(struct content *content, struct record record)
{
    bytes_add(&content->records, &record, sizeof record);
}

static void add_argument(struct content *content, const struct argument *argument)
{
    const struct location *at = &argument->location;
    const uint64_t key = add_string(content, argument->key), value = add_string(content, argument->value);
    if (at->present) {
        const uint64_t file = add_string(content, at->file);
        add_record(content, (struct record){CODE_LOCATED_ARGUMENT, 5, {key, value, file, at->line, at->column}});
    } else {
        add_record(content, (struct record){CODE_ARGUMENT, 2, {key, value}});
    }
}

static void add_remark(struct content *content, const struct remark *remark)
{
    unsigned type = 0;
    while (!text_equal(remark_tag(type), remark->type)) {
        type++;
    }
    const uint64_t pass = add_string(content, remark->pass), name = add_string(content, remark->name);
    add_record(content, (struct record){CODE_HEADER, 4, {type, name, pass, add_string(content, remark->function)}});
    const struct location *at = &remark->location;
    if (at->present) {
        add_record(content, (struct record){CODE_LOCATION, 3, {add_string(content, at->file), at->line, at->column}});
    }
    if (remark->hotness != 0) {
        add_record(content, (struct record){CODE_HOTNESS, 1, {remark->hotness}});
    }
    for (size_t i = 0; i < remark->argument_count; i++) {
        add_argument(content, &remark->arguments[i]);
    }
    add_record(content, (struct record){.code = CODE_END_OF_REMARK});
}

static void add_listed(struct content *content)
{
    for (const char *next = fx_param_text("strings");; next++) {
        const size_t size = strcspn(next, ",");
        add_string(content, (struct text){next, size});
        next += size;
        if (*next == '\0') {
            break;
        }
    }
    for (const char *next = fx_param_text("blocks"); *next != '\0'; next += *next != '\0') {
        char *end;
        struct record record = {.code = strtoull(next, &end, 10)};
        while (*end == ' ' && record.count < MOST_OPERANDS) {
            record.operands[record.count++] = strtoull(end, &end, 10);
        }
        if (end == next || strchr(";,", *end) == NULL) {
            fx_broken("cannot read the list of blocks at", end);
        }
        add_record(content, record);
        if (*end != ';') {
            add_record(content, (struct record){.code = CODE_END_OF_REMARK});
        }
        next = end;
    }
}

static bool keeps(enum code code)
{
    return fx_param_or("omit_record", 0) != code;
}

static void put_strings(struct bits *bits, const struct content *content)
{
    if (keeps(CODE_STRINGS)) {
        put_blob_record(bits, CODE_STRINGS, content->strings.data, content->strings.size);
    }
}

/* Leaves the metadata block open. */
static struct bits begin_with_metadata(struct bytes *out, int64_t version, int64_t type)
{
    struct bits bits = begin_container(out);
    const uint64_t stated_version = (uint64_t)fx_param_or("stated_version", version);
    const uint64_t stated_type = (uint64_t)fx_param_or("stated_type", type);
    put_extra_bits(&bits, "before_meta");
    begin_block(&bits, BLOCK_META);
    if (keeps(CODE_CONTAINER)) {
        put_record(&bits, BLOCK_META, &(struct record){CODE_CONTAINER, 2, {stated_version, stated_type}});
    }
    if (type != TYPE_LINK && keeps(CODE_REMARK_VERSION)) {
        const uint64_t remark_version = (uint64_t)fx_param_or("remark_version", 0);
        put_record(&bits, BLOCK_META, &(struct record){CODE_REMARK_VERSION, 1, {remark_version}});
    }
    put_extra_bits(&bits, "meta");
    return bits;
}

static void write_remarks(struct bytes *out, const struct content *content, int64_t version, int64_t type)
{
    struct bits bits = begin_with_metadata(out, version, type);
    if (type == TYPE_STANDALONE) {
        put_strings(&bits, content);
    }
    put_block_end(&bits);
    const struct record *records = (const void *)content->records.data;
    const size_t record_count = content->records.size / sizeof *records;
    for (size_t i = 0; i < record_count; i++) {
        if (i == 0 || records[i - 1].code == CODE_END_OF_REMARK) {
            begin_block(&bits, BLOCK_REMARK);
        }
        if (records[i].code == CODE_END_OF_REMARK) {
            if (i + 1 == record_count) {
                put_extra_bits(&bits, "last_remark");
            }
            put_block_end(&bits);
        } else {
            put_record(&bits, BLOCK_REMARK, &records[i]);
        }
    }
    put_extra_bits(&bits, "after_remarks");
    if (version == 1 && keeps(CODE_STRINGS)) {
        begin_block(&bits, BLOCK_META);
        put_strings(&bits, content);
        put_block_end(&bits);
    }
    put_extra_bits(&bits, "end");
}

static void write_link(struct bytes *out, const struct content *content, int64_t version, const char *path)
{
    struct bits bits = begin_with_metadata(out, version, TYPE_LINK);
    if (version == 0) {
        put_strings(&bits, content);
    }
    if (keeps(CODE_NAMED_FILE)) {
        put_blob_record(&bits, CODE_NAMED_FILE, path, strlen(path));
    }
    put_block_end(&bits);
    put_extra_bits(&bits, "end_of_link");
}

static void save(const char *path, const struct bytes *bytes)
{
    FILE *file = fopen(path, "wb");
    if (file == NULL || (bytes->size > 0 && fwrite(bytes->data, bytes->size, 1, file) != 1) || fclose(file) != 0) {
        fx_inconclusive("cannot write a file in the working folder");
    }
}

static bool make_folder(const char *path)
{
#if defined(_WIN32)
    return mkdir(path) == 0;
#else
    return mkdir(path, 0700) == 0;
#endif
}

static void write_linked(struct bytes *out, const struct content *content, int64_t version)
{
    static unsigned files;
    char path[48];
    struct bytes file = {0};
    /* In a folder, which a library may be tempted to enter. */
    const char *folder = fx_param_is("named_file", "present") && make_folder("build") ? "build/" : "";
    snprintf(path, sizeof path, "%sremarks-%u.bitstream", folder, ++files);
    write_link(out, content, version, fx_param_is("named_file", "folder") ? "." : path);
    if (fx_param_is("named_file", "present")) {
        write_remarks(&file, content, version, TYPE_REMARKS_FILE);
    } else if (fx_param_is("named_file", "garbage")) {
        bytes_add_string(&file, "This is not a container.");
    } else if (fx_param_is("named_file", "loop")) {
        bytes_add(&file, out->data, out->size);
    }
    if (file.size > 0 || fx_param_is("named_file", "empty")) {
        save(path, &file);
    }
    free(file.data);
}

void write_container(struct bytes *out, const struct remarks *remarks)
{
    const int64_t version = fx_param("container");
    struct content content = {0};
    if (remarks == NULL) {
        add_listed(&content);
    }
    for (size_t i = 0; remarks != NULL && i < remarks->count; i++) {
        add_remark(&content, &remarks->items[i]);
    }
    if (fx_has_param("named_file")) {
        write_linked(out, &content, version);
    } else {
        write_remarks(out, &content, version, version == 0 ? TYPE_STANDALONE : TYPE_REMARKS_FILE);
    }
    free(content.strings.data);
    free(content.records.data);
}
