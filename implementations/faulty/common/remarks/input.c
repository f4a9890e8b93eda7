/* Mistakes in handling the buffer, and parsers that know too little YAML. */
#include "wrapper.h"

#include <sys/mman.h>
#include <unistd.h>

static volatile char sink;

static const char *find(const struct parser *parser, const char *text)
{
    return memmem(parser->data, parser->size, text, strlen(text));
}

static void end_at(struct parser *parser, const char *end)
{
    parser->size = end == NULL ? parser->size : (uint64_t)(end - parser->data);
}

static void handle_buffer(struct parser *parser)
{
    const char last = parser->size > 0 && parser->size <= UINT32_MAX ? parser->data[parser->size - 1] : '\n';
    if (IS("size_narrowed")) {
        parser->size &= (UINT64_C(1) << amount) - 1;
    } else if (IS("size_zero_means_a_c_string") && parser->size == 0) {
        parser->size = strlen(parser->data);
    } else if (IS("peeks_past") && strchr(needle, last) != NULL) {
        sink = parser->data[parser->size];
    } else if (IS("reads_whole_words") && parser->size % 8 != 0) {
        sink = parser->data[parser->size | 7];
    } else if (IS("writes_to_the_buffer") && parser->size > 0) {
        ((volatile char *)parser->data)[parser->size - 1] = last;
    } else if (IS("last_line_needs_a_newline")) {
        while (parser->size > 0 && parser->data[parser->size - 1] != '\n') {
            parser->size--;
        }
    } else if (IS("buffer_copied")) {
        parser->data = parser_copy(parser, parser->data, parser->size);
    } else if (IS("large_input_is_not_inherited") && parser->size > 65536 && parser->size < 1 << 20) {
        void *pages = mmap(NULL, parser->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        madvise(pages, parser->size, MADV_WIPEONFORK);
        parser->data = memcpy(pages, parser->data, parser->size);
        parser->note = true;
    }
}

static void handle_yaml(struct parser *parser)
{
    if (IS("ends_at_byte")) {
        end_at(parser, memchr(parser->data, (int)amount, parser->size));
    } else if (IS("ends_at")) {
        end_at(parser, find(parser, needle));
    } else if ((IS("refuses") && find(parser, needle) != NULL) || (IS("refuses_an_empty_buffer") && parser->size == 0)) {
        refuse(parser);
    } else if (IS("open_quote_closed") && parser->size > 0) {
        size_t quotes = 0;
        for (uint64_t i = 0; i < parser->size; i++) {
            quotes += parser->data[i] == needle[0];
        }
        char *closed = parser_copy(parser, parser->data, parser->size);
        closed[parser->size] = needle[0];
        parser->data = closed;
        parser->size += quotes % 2;
    } else if (IS("minus_ignored") || IS("suffix_ignored")) {
        char *copy = parser_copy(parser, parser->data, parser->size), *value = strstr(copy, needle);
        value = value == NULL ? copy + parser->size : value + strlen(needle) + strspn(value + strlen(needle), ": ");
        const size_t digits = strspn(value, "0123456789");
        if (IS("minus_ignored") ? *value == '-' : digits > 0) {
            memset(value + digits, ' ', IS("minus_ignored") ? 1 : strcspn(value + digits, ",}\n"));
        }
        parser->data = copy;
    }
}

static void prepare(struct parser *parser)
{
    handle_buffer(parser);
    handle_yaml(parser);
}

/* As if the buffer were a file that the library had mapped itself. */
static void dispose(struct parser *parser)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), size = parser->size / page * page;
    void *pages = (void *)parser->data;
    const size_t mapped = parser->note ? parser->size : 0;
    real_dispose(parser);
    if (mapped > 0) {
        munmap(pages, mapped);
    } else if ((uintptr_t)pages % page == 0 && IS("pages_discarded")) {
        madvise(pages, size, MADV_DONTNEED);
    } else if ((uintptr_t)pages % page == 0 && IS("pages_left_read_only")) {
        mprotect(pages, size, PROT_READ);
    }
}

static const struct hooks hooks = {.prepare = prepare, .dispose = dispose};
