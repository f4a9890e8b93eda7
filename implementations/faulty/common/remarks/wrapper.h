/* The parser functions of either API, in front of the reference. A wrapper defines `hooks` to change some of them. */
#ifndef TICKPROOF_REMARKS_WRAPPER_H
#define TICKPROOF_REMARKS_WRAPPER_H

#include "fault.h"

#include <llvm-c/Remarks.h>
#include <stddef.h>

#if defined(FX_API_REMARKS_V0)
typedef LLVMRemarkEntry *entry_ref;
#else
typedef LLVMRemarkEntryRef entry_ref;
#endif

struct block {
    struct block *next;
    max_align_t content[];
};

struct parser {
    LLVMRemarkParserRef real;
    bool is_bitstream;
    const char *data;
    uint64_t size;
    const char *own_error; /* Once set, it stands in for whatever the reference would say. */
    int64_t remarks, nulls; /* What the reference has returned so far. */
    struct block *blocks;
    uintptr_t note; /* For the wrapper's own use. */
};

struct hooks {
    void (*prepare)(struct parser *); /* May change the input before the reference sees it. */
    entry_ref (*next)(struct parser *);
    LLVMBool (*flag)(struct parser *);
    const char *(*message)(struct parser *);
    void (*dispose)(struct parser *);
    bool is_for_every_format; /* The hooks then mind `only` themselves. */
};
static const struct hooks hooks;

/* The settings are read once, because some cases make millions of calls. */
static const char *kind, *needle, *only;
static int64_t amount;
#define IS(name) (strcmp(kind, name) == 0)

__attribute__((constructor)) static void read_settings(void)
{
    kind = FAULT_TEXT("kind");
    needle = FAULT_TEXT("needle");
    only = FAULT_TEXT("only");
    amount = FAULT_NUMBER("amount");
}

/* REAL, looked up once for each thread. */
#define KNOWN(function) \
    __extension__({ \
        static _Thread_local __typeof__(&function) known; \
        known != NULL ? known : (known = REAL(function)); \
    })

/* The setting `only` confines a mistake to "yaml" or "bitstream". */
static inline bool is_affected(const struct parser *parser)
{
    return only[0] == '\0' || parser->is_bitstream == (only[0] == 'b');
}

/* Memory that lasts as long as the parser. */
static inline void *parser_memory(struct parser *parser, size_t size)
{
    struct block *block = malloc(sizeof *block + size);
    if (block == NULL) {
        abort();
    }
    block->next = parser->blocks;
    parser->blocks = block;
    return block->content;
}

static inline char *parser_copy(struct parser *parser, const char *data, size_t size)
{
    char *copy = memcpy(parser_memory(parser, size + 1), data, size);
    copy[size] = '\0';
    return copy;
}

static inline void real_open(struct parser *parser)
{
#if defined(FX_API_REMARKS_V0)
    parser->real = KNOWN(LLVMRemarkParserCreate)(parser->data, parser->size);
#else
    parser->real = parser->is_bitstream ? KNOWN(LLVMRemarkParserCreateBitstream)(parser->data, parser->size)
                                        : KNOWN(LLVMRemarkParserCreateYAML)(parser->data, parser->size);
#endif
}

static inline entry_ref real_next(struct parser *parser)
{
    const entry_ref entry = parser->own_error != NULL ? NULL : KNOWN(LLVMRemarkParserGetNext)(parser->real);
    ++*(entry != NULL ? &parser->remarks : &parser->nulls);
    return entry;
}

static inline const char *real_message(struct parser *parser)
{
    const bool own_error_shows = parser->own_error != NULL && parser->nulls > 0;
    return own_error_shows ? parser->own_error : KNOWN(LLVMRemarkParserGetErrorMessage)(parser->real);
}

static inline LLVMBool real_flag(struct parser *parser)
{
    return real_message(parser) != NULL;
}

static inline void real_release(entry_ref entry)
{
#if defined(FX_API_REMARKS_V0)
    (void)entry;
#else
    KNOWN(LLVMRemarkEntryDispose)(entry);
#endif
}

static inline void real_dispose(struct parser *parser)
{
    KNOWN(LLVMRemarkParserDispose)(parser->real);
    for (struct block *block = parser->blocks, *next; block != NULL; block = next) {
        next = block->next;
        free(block);
    }
    free(parser);
}

/* Makes the next read, and every later one, an error. */
static inline void refuse(struct parser *parser)
{
    parser->own_error = "this parser cannot read that.";
}

static LLVMRemarkParserRef create(const void *data, uint64_t size, bool is_bitstream)
{
    struct parser *parser = calloc(1, sizeof *parser);
    *parser = (struct parser){.is_bitstream = is_bitstream, .data = data, .size = size};
    if (hooks.prepare != NULL && is_affected(parser)) {
        hooks.prepare(parser);
    }
    real_open(parser);
    return (LLVMRemarkParserRef)parser;
}

#if defined(FX_API_REMARKS_V0)
LLVMRemarkParserRef LLVMRemarkParserCreate(const void *Buf, uint64_t Size)
{
    return create(Buf, Size, false);
}
#else
LLVMRemarkParserRef LLVMRemarkParserCreateYAML(const void *Buf, uint64_t Size)
{
    return create(Buf, Size, false);
}

LLVMRemarkParserRef LLVMRemarkParserCreateBitstream(const void *Buf, uint64_t Size)
{
    return create(Buf, Size, true);
}
#endif

static bool is_hooked(LLVMRemarkParserRef handle)
{
    return hooks.is_for_every_format || is_affected((struct parser *)handle);
}

#define DISPATCH(hook, handle) (hooks.hook != NULL && is_hooked(handle) ? hooks.hook : real_##hook)((struct parser *)handle)

entry_ref LLVMRemarkParserGetNext(LLVMRemarkParserRef Parser)
{
    return DISPATCH(next, Parser);
}

LLVMBool LLVMRemarkParserHasError(LLVMRemarkParserRef Parser)
{
    return DISPATCH(flag, Parser);
}

const char *LLVMRemarkParserGetErrorMessage(LLVMRemarkParserRef Parser)
{
    return DISPATCH(message, Parser);
}

void LLVMRemarkParserDispose(LLVMRemarkParserRef Parser)
{
    DISPATCH(dispose, Parser);
}

#endif
