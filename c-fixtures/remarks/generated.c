/* Reads generated sources, each with its own parser, and compares every field with what was written.
 *   parsers   how many (default 1)
 *   schedule  "in_turn" (default), "interleaved", "threads", "handover": every call on a new thread,
 *             or "same_address": in turn, with one block of memory for every source
 *   shared    all parsers read the same buffer
 *   rounds    how often each source is read, in turn or on threads */
#include "check.h"

#include "bytes.h"
#include "fx_atomic.h"
#include "overlap.h"

static fx_gate start = FX_GATE_INIT;
static int64_t rounds;

static void open_parser(void *argument)
{
    struct check *check = argument;
    check->parser = source_open(check->source);
    check->count = 0;
    check->is_over = false;
}

static void fetch(void *check)
{
    check_fetch(check);
}

static void compare(void *check)
{
    check_compare(check);
}

static void finish(void *argument)
{
    struct check *check = argument;
    check->lost += (int64_t)check->source->truth.count - (int64_t)check->count;
    check->has_error |= can.error_flag && LLVMRemarkParserHasError(check->parser);
    reader_close(check->parser);
}

static void read_rounds(void *check)
{
    for (int64_t round = 0; round < rounds; round++) {
        open_parser(check);
        check_to_end(check);
        finish(check);
    }
}

static void on_new_thread(void (*step)(void *), struct check *check)
{
    fx_thread thread;
    fx_thread_start(&thread, step, check);
    fx_thread_join(&thread);
}

static void on_this_thread(void (*step)(void *), struct check *check)
{
    step(check);
}

/* Every parser moves on before any entry is looked at. */
static void interleave(struct check *checks, size_t count, void (*run)(void (*)(void *), struct check *))
{
    for (size_t i = 0; i < count; i++) {
        run(open_parser, &checks[i]);
    }
    for (bool going = true; going;) {
        going = false;
        for (size_t i = 0; i < count; i++) {
            run(fetch, &checks[i]);
        }
        for (size_t i = 0; i < count; i++) {
            run(compare, &checks[i]);
            going |= !checks[i].is_over;
        }
    }
    for (size_t i = 0; i < count; i++) {
        run(finish, &checks[i]);
    }
}

static void read_on_own_core(void *check)
{
    static fx_atomic started;
    take_core((int)fx_atomic_add(&started, 1));
    fx_gate_wait(&start);
    read_rounds(check);
}

static void run_side_by_side(struct check *checks, size_t count)
{
    fx_thread *threads = zeroed(count, sizeof *threads);
    for (size_t i = 0; i < count; i++) {
        fx_thread_start(&threads[i], read_on_own_core, &checks[i]);
    }
    fx_gate_open(&start);
    for (size_t i = 0; i < count; i++) {
        fx_thread_join(&threads[i]);
    }
    free(threads);
}

static void read_at_one_address(struct source *sources, struct check *checks, size_t count)
{
    size_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = sources[i].size > largest ? sources[i].size : largest;
    }
    char *block = fx_guarded(largest + terminator_size());
    for (size_t i = 0; i < count; i++) {
        sources[i].data = memcpy(block, sources[i].data, sources[i].size + terminator_size());
        open_parser(&checks[i]);
        check_to_end(&checks[i]);
        finish(&checks[i]);
    }
}

static void report(const struct check *checks, size_t count)
{
    const char *difference = "";
    int64_t lost = 0;
    bool has_error = false;
    for (size_t i = count; i-- > 0;) {
        difference = checks[i].difference[0] != '\0' ? checks[i].difference : difference;
        lost += checks[i].lost;
        has_error |= checks[i].has_error;
    }
    if (can.every_field) FX_STRING("difference", difference);
    if (can.error_flag) FX_BOOL("has_error", has_error);
    FX_INT("lost_remarks", lost);
}

int main(int argc, char **argv)
{
    static struct source *sources;
    fx_begin(argc, argv);
    reader_begin();
    rounds = fx_param_or("rounds", 1);
    const size_t count = (size_t)fx_param_or("parsers", 1);
    sources = zeroed(count, sizeof *sources);
    struct check *checks = zeroed(count, sizeof *checks);
    for (size_t i = 0; i < count; i++) {
        sources[i] = i > 0 && fx_param_or("shared", false) ? sources[0] : source_load(i + 1);
        checks[i].source = &sources[i];
    }
    if (count == 1) {
        fx_given(sources[0].data, sources[0].size);
    }
    if (fx_param_is("schedule", "interleaved")) {
        interleave(checks, count, on_this_thread);
    } else if (fx_param_is("schedule", "handover")) {
        interleave(checks, count, on_new_thread);
    } else if (fx_param_is("schedule", "threads")) {
        run_side_by_side(checks, count);
    } else if (fx_param_is("schedule", "same_address")) {
        read_at_one_address(sources, checks, count);
    } else {
        for (size_t i = 0; i < count; i++) {
            read_rounds(&checks[i]);
        }
    }
    report(checks, count);
    free(checks);
    return fx_end();
}
