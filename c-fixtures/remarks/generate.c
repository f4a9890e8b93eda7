#include "generate.h"

/* YAML allows an unmarked key 1024 characters. */
enum { LONGEST_KEY = 300, LONGEST_USUAL_STRING = 70, MOST_USUAL_ARGUMENTS = 5 };

static const char words[] = WORD_LETTERS;

struct generator {
    uint64_t state;
    struct text alphabet, key_alphabet;
    bool is_utf8;
    int64_t length, arguments, hotness_bits;
    struct text *vocabulary;
    size_t vocabulary_size;
    struct text word, key; /* Of the current remark, if the case lists them. */
};

#define LETTERS(literal) ((struct text){literal, sizeof literal - 1})

static struct text chosen_alphabet(void)
{
    static char binary[255];
    if (!fx_has_param("alphabet") || fx_param_is("alphabet", "words")) {
        return LETTERS(words);
    }
    if (fx_param_is("alphabet", "spaced")) {
        return LETTERS("abcdefgh   /:#,{}[]\"\\-!&*|>%@");
    }
    if (fx_param_is("alphabet", "accented")) {
        return LETTERS("abcd\xC3");
    }
    if (fx_param_is("alphabet", "apostrophes")) {
        return LETTERS("abcdefgh '");
    }
    if (fx_param_is("alphabet", "escapes")) {
        return LETTERS("abcdefgn '\"\\\n\t\r\x01\x1b\0");
    }
    if (!fx_param_is("alphabet", "binary")) {
        fx_broken("unknown alphabet", fx_param_text("alphabet"));
    }
    for (size_t i = 0; i < sizeof binary; i++) {
        binary[i] = (char)(i + 1);
    }
    return (struct text){binary, sizeof binary};
}

FX_HOT static size_t below(struct generator *from, size_t limit)
{
    return (size_t)(fx_random(&from->state) % limit);
}

/* Every width is as likely as any other, so each narrowing shows. The largest value, a favourite sentinel, is common. */
static uint64_t number(struct generator *from, int64_t most_bits)
{
    if (below(from, 16) == 0) {
        return UINT64_MAX >> (64 - most_bits);
    }
    const size_t bits = below(from, (size_t)most_bits + 1);
    return bits == 0 ? 0 : fx_awkward((fx_random(&from->state) | UINT64_C(1) << 63) >> (64 - bits));
}

FX_HOT static struct text text_from(struct generator *from, struct text alphabet, size_t longest)
{
    size_t size = from->length > 0 ? (size_t)from->length : 1 + below(from, LONGEST_USUAL_STRING);
    size = size < longest ? size : longest;
    char *data = zeroed(size, 1);
    uint64_t bits = 0;
    for (size_t i = 0, drawn = 0; i < size; i++, bits >>= 8) {
        bits = drawn++ % 8 == 0 ? fx_random(&from->state) : bits;
        data[i] = alphabet.data[(bits & 0xFF) * alphabet.size >> 8];
        if (from->is_utf8 && data[i] == '\xC3') {
            const bool has_room = i + 1 < size;
            data[i += has_room] = has_room ? '\xA9' : 'e';
        }
    }
    if (alphabet.data == words) {
        data[0] = '_'; /* No YAML schema then takes it for a number, a boolean or null. */
    }
    return (struct text){data, size};
}

/* The words differ in one letter only, so a table that compares less than all of a string confuses them. */
static void make_vocabulary(struct generator *from, size_t size)
{
    const struct text stem = text_from(from, from->alphabet, SIZE_MAX);
    from->vocabulary = zeroed(size, sizeof *from->vocabulary);
    for (size_t i = 0; i < size; i++) {
        char *word = memcpy(zeroed(stem.size, 1), stem.data, stem.size);
        word[stem.size - 1 - i % (stem.size - 1)] = words[i / (stem.size - 1)];
        from->vocabulary[i] = (struct text){word, stem.size};
    }
    from->vocabulary_size = size;
    free((void *)stem.data);
}

static struct text joined(const char *word, size_t size, const char *ending)
{
    char *data = memcpy(zeroed(size + strlen(ending), 1), word, size);
    return (struct text){strcat(data, ending), size + strlen(ending)};
}

/* Returns the rest of the list. */
static const char *take_word(struct generator *from, const char *list)
{
    const size_t size = strcspn(list, ",");
    if (size == 0) {
        fx_broken("there are more remarks than", "words");
    }
    from->word = joined(list, size, fx_has_param("word_ending") ? fx_param_text("word_ending") : "");
    from->key = joined(list, size, "");
    return list + size + (list[size] == ',');
}

static struct text any_key(struct generator *from)
{
    static const struct text usual[] = {{"String", 6}, {"Callee", 6}, {"Caller", 6}};
    if (from->key.data != NULL) {
        return from->key;
    }
    return from->vocabulary_size > 0 ? usual[below(from, 3)] : text_from(from, from->key_alphabet, LONGEST_KEY);
}

static struct text any_text(struct generator *from)
{
    if (from->word.data != NULL) {
        return from->word;
    }
    if (from->vocabulary_size > 0) {
        return from->vocabulary[below(from, from->vocabulary_size)];
    }
    return text_from(from, from->alphabet, SIZE_MAX);
}

static struct location any_location(struct generator *from, bool present)
{
    struct location location = {.present = present};
    if (present) {
        location.file = any_text(from);
        location.line = (uint32_t)number(from, 32);
        location.column = (uint32_t)number(from, 32);
    }
    return location;
}

/* The first remark and its first argument have locations, so even one remark has every string. */
static void fill(struct generator *from, struct remark *remark, bool is_first)
{
    remark->type = remark_tag(1 + (unsigned)below(from, REMARK_TYPES - 1));
    remark->pass = any_text(from);
    remark->name = any_text(from);
    remark->function = any_text(from);
    remark->location = any_location(from, is_first || below(from, 3) > 0);
    remark->hotness = below(from, 3) > 0 ? number(from, from->hotness_bits) : 0;
    remark->argument_count = from->arguments >= 0 ? (size_t)from->arguments : below(from, MOST_USUAL_ARGUMENTS + 1);
    remark->stated_arguments = (uint32_t)remark->argument_count;
    remark->arguments = zeroed(remark->argument_count, sizeof *remark->arguments);
    for (size_t i = 0; i < remark->argument_count; i++) {
        remark->arguments[i].key = any_key(from);
        remark->arguments[i].value = any_text(from);
        remark->arguments[i].location = any_location(from, (is_first && i == 0) || below(from, 4) == 0);
    }
}

/* Around each size that a buffer is likely to have, from 32 on. */
static int64_t likely_limit(size_t index)
{
    static const int64_t limits[] = {32, 48, 64, 80, 96, 100, 128, 192, 200, 256, 384, 512, 1000, 1024, 2048, 4096, 8192};
    return limits[index / 3 % (sizeof limits / sizeof *limits)] - 1 + (int64_t)(index % 3);
}

struct remarks generate_remarks(uint64_t seed)
{
    struct generator from = {
        .state = seed,
        .alphabet = chosen_alphabet(),
        .key_alphabet = fx_param_or("odd_keys", false) ? chosen_alphabet() : LETTERS(words),
        .is_utf8 = fx_param_is("alphabet", "accented"),
        .length = fx_param_or("length", 0),
        .arguments = fx_param_or("arguments", -1),
        .hotness_bits = fx_param_or("hotness_bits", 32),
    };
    struct remarks remarks = {.count = (size_t)fx_param("generate")};
    remarks.items = zeroed(remarks.count, sizeof *remarks.items);
    if (fx_has_param("vocabulary")) {
        make_vocabulary(&from, (size_t)fx_param("vocabulary"));
        remarks.vocabulary = from.vocabulary;
    }
    const bool longer = fx_param_is("rising", "length"), fuller = fx_param_is("rising", "arguments");
    const char *listed = fx_has_param("words") ? fx_param_text("words") : NULL;
    for (size_t i = 0; i < remarks.count; i++) {
        listed = listed == NULL ? NULL : take_word(&from, listed);
        from.length = fx_param_is("rising", "to_limits") ? likely_limit(i) : from.length + longer;
        from.arguments += fuller;
        fill(&from, &remarks.items[i], i == 0 || listed != NULL);
    }
    return remarks;
}
