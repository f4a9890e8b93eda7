/* Mistakes in how the parts of a remark fit together. */
#include "entry.h"

#define SWAP(a, b) \
    do { \
        const __typeof__(a) first = a; \
        a = b; \
        b = first; \
    } while (0)

static bool same(struct string a, struct string b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

static bool says(struct string text, const char *words)
{
    return same(text, (struct string){words, (uint32_t)strlen(words)});
}

static void change_type(struct entry *entry)
{
    static const char tags[] = "!Passed !Missed !Failure !AnalysisFPCommute !AnalysisAliasing";
    if (IS("type_matched_by_prefix")) {
        entry->type = entry->type == amount ? 3 : entry->type;
        entry->tag.size = says(entry->tag, needle) ? strlen("!Analysis") : entry->tag.size;
    } else if (IS("tag_loses_its_mark")) {
        entry->tag = (struct string){entry->tag.data + 1, entry->tag.size - 1};
    } else if (IS("foreign_tag_renamed") && memmem(tags, sizeof tags, entry->tag.data, entry->tag.size) == NULL) {
        entry->tag = (struct string){"!Unknown", 8};
    } else if (IS("type_moved") && entry->type == amount) {
        entry->type = entry->type == FAILURE ? 0 : entry->type + 1;
    }
}

static void change_place(struct place *at)
{
    if (IS("line_zero_is_absent")) {
        at->present &= at->line != 0;
    } else if (IS("empty_file_is_absent")) {
        at->present &= at->file.size != 0;
    } else if (IS("absent_is_blank")) {
        at->present = true;
    } else if (IS("line_and_column_swapped")) {
        SWAP(at->line, at->column);
    }
}

static bool drops(const struct entry *entry, size_t kept, const struct argument *next)
{
    const struct argument *previous = kept > 0 ? &entry->arguments[kept - 1] : NULL;
    return (IS("arguments_capped") && kept == (size_t)amount) || (IS("empty_value_dropped") && next->value.size == 0) ||
           (IS("blank_value_dropped") && says(next->value, " ")) ||
           (IS("equal_neighbour_dropped") && previous != NULL && same(previous->key, next->key) && same(previous->value, next->value));
}

static void change_arguments(struct entry *entry)
{
    size_t kept = 0;
    for (size_t i = 0; i < entry->count; i++) {
        struct argument next = entry->arguments[i];
        if (IS("argument_inherits_the_remarks_location") && !next.at.present) {
            next.at = entry->at;
        } else if (IS("argument_inherits_its_neighbours_location") && !next.at.present && kept > 0) {
            next.at = entry->arguments[kept - 1].at;
        } else if (IS("argument_location_equal_to_the_remarks_dropped")) {
            next.at.present &= !same(next.at.file, entry->at.file) || next.at.line != entry->at.line;
        } else if (IS("argument_location_lent_to_the_remark") && !entry->at.present) {
            entry->at = next.at;
        } else if (IS("argument_overwrites_the_function") && says(next.key, "Function")) {
            entry->function = next.value;
        } else if (FAULT_HAS("of", "argument")) {
            change_place(&next.at);
        }
        if (!drops(entry, kept, &next)) {
            entry->arguments[kept++] = next;
        }
    }
    entry->count = kept;
    entry->stated_count = IS("count_includes_locations") && kept > 0 ? kept + entry->arguments[0].at.present : kept;
    if (IS("last_two_arguments_swapped") && kept > 4) {
        SWAP(entry->arguments[kept - 1], entry->arguments[kept - 2]);
    }
}

static void carry_over(struct parser *parser, struct entry *entry)
{
    const struct entry *last = (const struct entry *)parser->note;
    if (last != NULL && IS("stale_location") && !entry->at.present) {
        entry->at = last->at;
    } else if (last != NULL && IS("stale_hotness") && entry->hotness == 0) {
        entry->hotness = last->hotness;
    }
    parser->note = (uintptr_t)memcpy(parser_memory(parser, sizeof *entry), entry, sizeof *entry);
}

static void edit(struct parser *parser, struct entry *entry)
{
    if ((IS("empty_pass_refused") && entry->pass.size == 0) || (IS("wide_hotness_refused") && entry->hotness > UINT32_MAX)) {
        refuse(parser);
    } else if (IS("pass_and_name_swapped")) {
        SWAP(entry->pass, entry->name);
    } else if (FAULT_HAS("of", "remark")) {
        change_place(&entry->at);
    }
    change_type(entry);
    change_arguments(entry);
    carry_over(parser, entry);
}
