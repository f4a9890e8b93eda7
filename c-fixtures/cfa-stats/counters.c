#include "counters.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COUNTERS = 1024 };

#define COUNTER(member) {#member, offsetof(struct cfa_stats, member)}
static struct {
    const char *name;
    size_t offset;
} counters[MOST_COUNTERS] = {
    COUNTER(ready.pick.push.attempt), COUNTER(ready.pick.push.success), COUNTER(ready.pick.pop.attempt),
    COUNTER(ready.pick.pop.success),  COUNTER(ready.sleep.halts),       COUNTER(ready.sleep.cancels),
    COUNTER(ready.sleep.wakes),       COUNTER(ready.sleep.exits),
};

int fx_find_counters(void)
{
    static char *list;
    int count = COUNTERS;
    const char *given = fx_has_param("declared_counters") ? fx_param_text("declared_counters") : "";
    if (*given == '\0' && sizeof(struct cfa_stats) > COUNTERS * sizeof(uint64_t)) {
        fx_gap("the further counters of struct cfa_stats could not be read from its header",
               "install libclang, or list them in the property declared_counters");
    }
    list = strcpy(malloc(strlen(given) + 1), given);
    for (char *name = strtok(list, ", "); name != NULL; name = strtok(NULL, ", ")) {
        char *at = strchr(name, '@'), *end = NULL;
        const size_t offset = at == NULL ? 0 : strtoul(at + 1, &end, 10);
        if (at == NULL || end == at + 1 || *end != '\0' || offset > sizeof(struct cfa_stats) - sizeof(uint64_t)) {
            fx_broken("declared_counters must list NAME@OFFSET within the record, and not", name);
        }
        *at = '\0';
        int index = 0;
        while (index < count && counters[index].offset != offset) {
            index++;
        }
        if (index == MOST_COUNTERS) {
            fx_gap("struct cfa_stats has more than 1,024 counters", "list fewer in the property declared_counters");
        }
        if (index == count) {
            counters[count].name = name;
            counters[count++].offset = offset;
        }
    }
    return count;
}

FX_HOT volatile uint64_t *fx_counter(struct cfa_stats *stats, int index)
{
    return (volatile uint64_t *)((char *)stats + counters[index].offset);
}

const char *fx_counter_name(int index)
{
    return counters[index].name;
}

void fx_fill_counters(struct cfa_stats *stats, const char *list)
{
    for (int index = 0; index < COUNTERS; index++) {
        char *rest;
        *fx_counter(stats, index) = strtoull(list, &rest, 0);
        if (rest == list || *rest != (index + 1 < COUNTERS ? ',' : '\0')) {
            fx_broken("expected eight counters, at", list);
        }
        list = rest + 1;
    }
}

bool fx_same_counters(struct cfa_stats *one, struct cfa_stats *other)
{
    for (int index = 0; index < COUNTERS; index++) {
        if (*fx_counter(one, index) != *fx_counter(other, index)) {
            return false;
        }
    }
    return true;
}

static size_t padding(bool is_loose)
{
    return is_loose ? _Alignof(struct cfa_stats) : 0;
}

struct cfa_stats *fx_guarded_record(bool is_loose)
{
    return fx_guarded(sizeof(struct cfa_stats) + padding(is_loose));
}

bool fx_surroundings_intact(const struct cfa_stats *stats, bool is_loose)
{
    return fx_guard_intact(stats, sizeof *stats + padding(is_loose)) && fx_is_poison(stats + 1, padding(is_loose));
}
