#include "circumstances.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fx_internal.h"
#include "kinds.h"
#include "ledger/caller.h"
#include "locales.h"

/* What a library may test for after a call that succeeded, and so left errno alone. */
static const struct {
    const char *name;
    int value;
} stale_errors[] = {
    {"ERANGE", ERANGE}, {"EINTR", EINTR}, {"EINVAL", EINVAL}, {"ENOMEM", ENOMEM},
    {"EAGAIN", EAGAIN}, {"ESRCH", ESRCH}, {"ENOENT", ENOENT},
};
enum { STALE_ERROR_COUNT = sizeof stale_errors / sizeof *stale_errors };

static void leave_chosen_errno(void)
{
    for (size_t i = 0; i < STALE_ERROR_COUNT; i++) {
        if (!fx_has_param("errno") || fx_param_is("errno", stale_errors[i].name)) {
            errno = stale_errors[i].value;
            return;
        }
    }
    fx_broken("unknown errno", fx_param_text("errno"));
}

static void leave_next_errno(const fx_life *life)
{
    errno = stale_errors[life->number % STALE_ERROR_COUNT].value;
}

static void with_stale_errno(void (*body)(void))
{
    fx_on_thread_start = leave_chosen_errno;
    fx_living.before_step = leave_next_errno;
    leave_chosen_errno();
    body();
}

/* What an uninitialised variable in the next call finds. */
__attribute__((noinline)) static void soil_stack(const fx_life *life)
{
    /* A compiler may drop a plain memset of dead memory. */
    static void *(*volatile const fill)(void *, int, size_t) = memset;
    unsigned char below[16 * 1024];
    fill(below, life != NULL && life->number % 2 ? UINT8_MAX : FX_POISON_BYTE, sizeof below);
}

static void with_dirty_stack(void (*body)(void))
{
    fx_living.before_step = soil_stack;
    soil_stack(NULL);
    body();
}

/* As in a daemon. The next file that the library opens gets the descriptor 0. */
static void with_closed_stdin(void (*body)(void))
{
    fx_prepare_routines();
    close(STDIN_FILENO);
    body();
}

static void enter_locale_by(bool (*enter)(const char *name), const char *parameter)
{
    if (enter(fx_has_param(parameter) ? fx_param_text(parameter) : FX_TURKISH)) {
#if defined(__GLIBC__)
        /* While it is set, glibc's newlocale leaks a copy at each call, for which a ledger would blame the library. */
        if (fx_has_param("rounds")) {
            unsetenv("LOCPATH");
        }
#endif
        return;
    }
#if defined(_WIN32) || (defined(__linux__) && !defined(__GLIBC__))
    fx_skip("the C library has no such locale");
#else
    fx_gap("a Turkish or a French locale is not installed", "install " FX_TURKISH " and " FX_FRENCH);
#endif
}

static void in_process_locale(void (*body)(void))
{
    enter_locale_by(fx_enter_process_locale, "process_locale");
    body();
}

static void in_thread_locale(void (*body)(void))
{
    enter_locale_by(fx_enter_thread_locale, "thread_locale");
    body();
    fx_leave_thread_locale();
}

/* fx_input and fx_buffer look for this one themselves. */
static void with_misaligned_buffers(void (*body)(void))
{
    body();
}

static void on_changing_threads(void (*body)(void))
{
    fx_living.changes_threads = true;
    body();
}

static void on_short_threads(void (*body)(void))
{
    fx_living.has_own_thread = true;
    body();
}

static void in_callback(void (*body)(void))
{
    if (fx_routine_count() > 0 && fx_api_routines->call_back == NULL) {
        fx_broken("the API's routines have no call_back", "callback");
    }
    fx_api_routines->call_back(body);
}

static void demand_callers_state(const fx_life *life)
{
    const char *change = fx_callers_state_change();
    fx_demand(life, change == NULL, "the library changed %s", change);
}

static void vary_callers_state(const fx_life *life)
{
    demand_callers_state(life);
    fx_invert_callers_state(life->number % 2 == 1);
}

static void with_watched_state(void (*body)(void))
{
    fx_prepare_routines();
    fx_watch_callers_state();
    fx_living.before_step = vary_callers_state;
    fx_living.after_step = demand_callers_state;
    body();
    demand_callers_state(NULL);
    fx_living.before_step = fx_living.after_step = NULL;
    fx_invert_callers_state(false);
    fx_leave_thread_locale();
}

/* The harness reads the names and the words from these lines. */
#define CIRCUMSTANCE(name, around, words) {name, around}
static const struct {
    const char *name;
    void (*around)(void (*body)(void));
} circumstance_kinds[] = {
    CIRCUMSTANCE("signals", fx_under_signals, "while signals keep interrupting every thread"),
    CIRCUMSTANCE("spurious_wakeups", fx_with_spurious_wakeups, "while waits on condition variables end for no reason"),
    CIRCUMSTANCE("closed_stdin", with_closed_stdin, "with standard input closed"),
    CIRCUMSTANCE("forked_child", fx_in_forked_child, "in a forked child"),
    CIRCUMSTANCE("after_child", fx_after_child, "after a forked child has used and released its copies of the objects"),
    CIRCUMSTANCE("busy_forks", fx_after_busy_forks, "in children that are forked while another thread is inside the library"),
    CIRCUMSTANCE("named_thread", fx_on_named_thread, "on a second thread, whose name has spaces and brackets"),
    CIRCUMSTANCE("small_stack", fx_on_small_stack, "on a thread with a stack of 256 KiB"),
    CIRCUMSTANCE("busy_threads", fx_beside_busy_threads, "beside threads that use objects of their own"),
    CIRCUMSTANCE("live_threads", fx_among_live_threads, "while hundreds of other threads each hold an object"),
    CIRCUMSTANCE("changing_threads", on_changing_threads, "with each object made, used and released on different threads"),
    CIRCUMSTANCE("short_threads", on_short_threads, "on many threads that each end after one use"),
    CIRCUMSTANCE("process_locale", in_process_locale, "in a Turkish locale"),
    CIRCUMSTANCE("thread_locale", in_thread_locale, "on a thread that has a Turkish locale of its own"),
    CIRCUMSTANCE("stale_errno", with_stale_errno, "with errno left over from an earlier failure"),
    CIRCUMSTANCE("dirty_stack", with_dirty_stack, "with junk on the stack"),
    CIRCUMSTANCE("misaligned", with_misaligned_buffers, "with buffers that are aligned no better than their type demands"),
    CIRCUMSTANCE("live_objects", fx_among_live_objects, "with many other objects alive"),
    CIRCUMSTANCE("after_errors", fx_after_errors, "after many errors"),
    CIRCUMSTANCE("earlier_calls", fx_after_earlier_calls, "after earlier, different calls"),
    CIRCUMSTANCE("callback", in_callback, "inside a callback from the library"),
    CIRCUMSTANCE("watched_state", with_watched_state, "with the caller's state watched"),
};

static const char *circumstances_left;
static void (*innermost_body)(void);

static void enter_next_circumstance(void)
{
    const char *name = circumstances_left;
    const size_t length = strcspn(name, ",");
    if (length == 0) {
        innermost_body();
        return;
    }
    circumstances_left += length + (name[length] == ',');
    for (size_t i = 0; i < sizeof circumstance_kinds / sizeof *circumstance_kinds; i++) {
        if (strlen(circumstance_kinds[i].name) == length && strncmp(circumstance_kinds[i].name, name, length) == 0) {
            circumstance_kinds[i].around(enter_next_circumstance);
            return;
        }
    }
    fx_broken("unknown circumstance", name);
}

void fx_under_circumstances(void (*body)(void))
{
    circumstances_left = fx_has_param("circumstance") ? fx_param_text("circumstance") : "";
    innermost_body = body;
    enter_next_circumstance();
}
