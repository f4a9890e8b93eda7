/* Starts a fixture. Its arguments are the observation file, then NAME=VALUE pairs. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if defined(__linux__)
#include <signal.h>
#include <sys/prctl.h>
#elif defined(_WIN32)
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#endif

#include "fixture.h"
#include "fx_internal.h"

static int pair_count;
static char **pairs;
void (*fx_on_begin)(int argc, char **argv);

void fx_begin(int argc, char **argv)
{
    if (pairs != NULL) {
        return; /* fx_on_begin has called main again. */
    }
    if (argc < 2) {
        fx_broken("usage", "FIXTURE OBSERVATION-FILE [NAME=VALUE]...");
    }
#if defined(__linux__)
    /* A harness that is killed outright cannot clean up after a hung case. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#elif defined(_WIN32)
    /* Cases compare output byte for byte, and a crash must not wait on a dialog. */
    _setmode(1, _O_BINARY);
    _setmode(2, _O_BINARY);
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
#endif
    pair_count = argc - 2;
    pairs = argv + 2;
    fx_open_channel(argv[1]);
    if (fx_has_param("fx.folder") && chdir(fx_param_text("fx.folder")) != 0) {
        fx_broken("cannot enter the working folder", fx_param_text("fx.folder"));
    }
    if (fx_on_begin != NULL) {
        fx_on_begin(argc, argv);
    }
}

static const char *find(const char *name)
{
    const size_t length = strlen(name);
    for (int i = 0; i < pair_count; i++) {
        if (strncmp(pairs[i], name, length) == 0 && pairs[i][length] == '=') {
            return pairs[i] + length + 1;
        }
    }
    return NULL;
}

bool fx_has_param(const char *name)
{
    return find(name) != NULL;
}

const char *fx_param_text(const char *name)
{
    const char *text = find(name);
    if (text == NULL) {
        fx_broken("the case lacks a parameter", name);
    }
    return text;
}

bool fx_param_is(const char *name, const char *value)
{
    const char *text = find(name);
    return text != NULL && strcmp(text, value) == 0;
}

bool fx_param_lists(const char *name, const char *item)
{
    const size_t length = strlen(item);
    for (const char *next = find(name); next != NULL; next = strchr(next, ',')) {
        next += *next == ',';
        if (strcspn(next, ",") == length && strncmp(next, item, length) == 0) {
            return true;
        }
    }
    return false;
}

/* Puts errno back, because a case may have left a stale one for the library to meet. */
static void demand_number(const char *name, const char *text, const char *end, int earlier_errno)
{
    if (errno != 0 || end == text || *end != '\0') {
        fx_broken("a parameter is not a number of the right kind", name);
    }
    errno = earlier_errno;
}

int64_t fx_param(const char *name)
{
    const char *text = fx_param_text(name);
    char *end;
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0) {
        return text[0] == 't';
    }
    const int earlier_errno = errno;
    errno = 0;
    const int64_t value = strtoll(text, &end, 10);
    demand_number(name, text, end, earlier_errno);
    return value;
}

int64_t fx_param_or(const char *name, int64_t fallback)
{
    return fx_has_param(name) ? fx_param(name) : fallback;
}

uint64_t fx_param_unsigned(const char *name)
{
    const char *text = fx_param_text(name);
    char *end;
    const int earlier_errno = errno;
    errno = 0;
    const uint64_t value = strtoull(text, &end, 10);
    demand_number(name, text, end, earlier_errno);
    return value;
}

double fx_param_real(const char *name)
{
    const char *text = fx_param_text(name);
    char *end;
    const int earlier_errno = errno;
    errno = 0;
    const double value = strtod(text, &end);
    demand_number(name, text, end, earlier_errno);
    return value;
}

bool fx_provides(const char *function)
{
    /* The harness passes one `lacks.FUNCTION=` pair for each absent function. */
    static const char prefix[] = "lacks.";
    const size_t length = strlen(function);
    for (int i = 0; i < pair_count; i++) {
        if (strncmp(pairs[i], prefix, sizeof prefix - 1) != 0) {
            continue;
        }
        const char *name = pairs[i] + sizeof prefix - 1;
        if (strncmp(name, function, length) == 0 && name[length] == '=') {
            fx_note_avoided(function);
            return false;
        }
    }
    return true;
}

FX_HOT uint64_t fx_random(uint64_t *state)
{
    /* SplitMix64. */
    uint64_t mixed = (*state += UINT64_C(0x9E3779B97F4A7C15));
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94D049BB133111EB);
    return mixed ^ (mixed >> 31);
}

FX_HOT uint64_t fx_awkward(uint64_t number)
{
    uint64_t state = number;
    const uint64_t draw = fx_random(&state), style = draw % 16;
    if (style > 4 || number == 0) {
        return number;
    }
    const unsigned width = 64 - (unsigned)__builtin_clzll(number);
    /* Whole bytes, or all but the top bit. */
    const unsigned cut = draw / 16 % 4 == 0 ? width - 1 : (unsigned)(draw / 64 % width) / 8 * 8;
    const uint64_t low = (UINT64_C(1) << cut) - 1;
    return style < 3 ? number & ~low : style == 3 ? number | low : width > 32 ? number >> 32 << 32 | number >> 32 : number;
}
