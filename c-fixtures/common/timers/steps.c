#include "timer_api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#include "steps.h"

#define NS_PER_S INT64_C(1000000000)

static const char *const verbs[STEP_KINDS] = {"wait", "start", "stop", "get", "destroy", "switch"};

static void add(sequence *out, step_kind kind, int object, int timer, int64_t wait_ns)
{
    if (out->count == MAX_STEPS) {
        fx_broken("a sequence has too many steps", verbs[kind]);
    }
    out->steps[out->count++] = (step){kind, object, timer, wait_ns};
}

int64_t parse_seconds(const char *text)
{
    char *rest;
    int64_t ns = strtoll(text, &rest, 10) * NS_PER_S;
    rest += *rest == '.';
    for (int64_t place = NS_PER_S / 10; *rest >= '0' && *rest <= '9'; place /= 10) {
        ns += (*rest++ - '0') * place * (text[0] == '-' ? -1 : 1);
    }
    if (rest == text || *rest != '\0') {
        fx_broken("not a number of seconds", text);
    }
    return ns;
}

static void add_call(sequence *out, step_kind kind, const char *operand, int timer, int64_t stagger_ns)
{
    const int object = *operand >= 'a' && *operand <= 'd' ? *operand++ - 'a' : 0;
    if (strcmp(operand, "*") == 0) {
        /* Stops come in reverse, so that the intervals nest and no two are equal. */
        for (int id = 0; id < NUM_TIMERS; id++) {
            add(out, kind, object, kind == STEP_STOP ? NUM_TIMERS - 1 - id : id, 0);
            add(out, STEP_WAIT, 0, 0, stagger_ns);
        }
        return;
    }
    if (strcmp(operand, "t") != 0) {
        char *rest;
        timer = (int)strtol(operand, &rest, 10);
        timer = *rest == '\0' ? timer : -1;
    }
    if (timer < 0 || timer >= NUM_TIMERS) {
        fx_broken("the script names no timer of this API", operand);
    }
    add(out, kind, object, timer, 0);
}

void parse_script(sequence *out, const char *script, int timer, int64_t stagger_ns)
{
    char verb[16], operand[32];
    out->count = 0;
    for (int used; sscanf(script, " %15[a-z] %31[^; \n]%n", verb, operand, &used) == 2;) {
        step_kind kind = STEP_WAIT;
        while (kind < STEP_KINDS && strcmp(verbs[kind], verb) != 0) {
            kind++;
        }
        if (kind == STEP_KINDS) {
            break;
        }
        if (kind == STEP_WAIT) {
            add(out, kind, 0, 0, parse_seconds(operand));
        } else {
            add_call(out, kind, operand, timer, stagger_ns);
        }
        script += used;
        script += strspn(script, "; \n");
    }
    if (*script != '\0') {
        fx_broken("cannot read the script from", script);
    }
}

void tell_steps(fx_story *story, const step *steps, size_t count)
{
    for (const step *next = steps; next < steps + count; next++) {
        fx_tell(story, "%s%s ", next == steps ? "" : "; ", verbs[next->kind]);
        if (next->kind == STEP_WAIT) {
            fx_tell(story, "%.15g", (double)next->wait_ns / 1e9);
            continue;
        }
        if (next->object <= OTHER_CLOCK_OBJECT) {
            fx_tell(story, "%c", 'a' + next->object);
        } else {
            fx_tell(story, "#%d:", next->object);
        }
        if (next->kind != STEP_DESTROY && next->kind != STEP_SWITCH) {
            fx_tell(story, "%d", next->timer);
        }
    }
}

static int64_t below(uint64_t *seed, int64_t limit)
{
    return (int64_t)(fx_random(seed) % (uint64_t)limit);
}

/* Spread over every order of magnitude. */
static void add_wait(sequence *out, uint64_t *seed, const random_shape *shape)
{
    int64_t units = shape->longest_ns / shape->unit_ns;
    while (units >= 10 && below(seed, 3) != 0) {
        units /= 10;
    }
    add(out, STEP_WAIT, 0, 0, (1 + below(seed, units)) * shape->unit_ns);
}

/* The nesting that a benchmark uses, which chance alone would seldom produce. */
static void add_transfer(sequence *out, uint64_t *seed, const random_shape *shape, int object)
{
    const bool reads = below(seed, 2) == 0;
    const int gross = reads ? HDF5_GROSS_READ_FIXED_DIMS : HDF5_GROSS_WRITE_FIXED_DIMS;
    const int fine = reads ? HDF5_FINE_READ_FIXED_DIMS : HDF5_FINE_WRITE_FIXED_DIMS;
    for (int call = 0; call < 4; call++) {
        add(out, call < 2 ? STEP_START : STEP_STOP, object, call % 3 == 0 ? gross : fine, 0);
        add_wait(out, seed, shape);
    }
}

void generate_random(sequence *out, uint64_t *seed, const random_shape *shape)
{
    /* Sequences that keep to a few timers come back to each more often. */
    const int first = (int)below(seed, NUM_TIMERS);
    const int spread = 1 + (int)below(seed, NUM_TIMERS);
    const int objects = shape->both_clocks ? OTHER_CLOCK_OBJECT + 1 : 1 + (int)below(seed, OTHER_CLOCK_OBJECT);
    for (out->count = 0; out->count < shape->length;) {
        const int object = (int)below(seed, objects);
        const int timer = (first + (int)below(seed, spread)) % NUM_TIMERS;
        const int64_t roll = below(seed, 100);
        if (roll < 25) {
            add_wait(out, seed, shape);
        } else if (roll < 90) {
            add(out, roll < 52 ? STEP_START : roll < 82 ? STEP_STOP : STEP_GET, object, timer, 0);
        } else if (roll < 94) {
            add_transfer(out, seed, shape, object);
        } else if (roll < 96) {
            add(out, STEP_DESTROY, object, 0, 0);
        } else if (shape->both_clocks && !IS_IO_TIMER) {
            add(out, STEP_SWITCH, object, 0, 0);
        }
    }
}

void generate_crowd(sequence *out)
{
    const int first = OTHER_CLOCK_OBJECT + 1;
    out->count = 0;
    for (int object = first; object < MAX_OBJECTS; object++) {
        add(out, STEP_START, object, object % NUM_TIMERS, 0);
        add(out, STEP_WAIT, 0, 0, NS_PER_S / 4);
    }
    for (int object = MAX_OBJECTS - 1; object >= first; object--) {
        add(out, STEP_STOP, object, object % NUM_TIMERS, 0);
        add(out, STEP_GET, object, object % NUM_TIMERS, 0);
        add(out, STEP_WAIT, 0, 0, NS_PER_S / 4);
        if (object % 3 == 0) {
            add(out, STEP_DESTROY, object, 0, 0);
        }
    }
}
