/* Writes observations to the fixture's own channel, one line each (docs/formats.md). */
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fixture.h"
#include "fx_internal.h"

enum { BROKEN_STATUS = 70 };

static FILE *channel;
static long owner;
static bool buffered;
static pthread_mutex_t channel_lock = PTHREAD_MUTEX_INITIALIZER;

/* For trouble with the channel itself, which leaves only the exit status to tell of it. */
static _Noreturn void give_up(const char *what, const char *detail)
{
    fprintf(stderr, "fixture error: %s: %s\n", what, detail);
    _Exit(BROKEN_STATUS);
}

static _Noreturn void give_up_on_channel(const char *what)
{
#if defined(EDQUOT)
    errno = errno == EDQUOT ? ENOSPC : errno;
#endif
    if (errno == ENOSPC) {
        give_up("the disk is full", what);
    }
    give_up(what, errno == EBADF ? "the library closed a descriptor that is not its own" : strerror(errno));
}

static void put_marker(const char *kind, const char *text);

void fx_open_channel(const char *path)
{
    /* Static, so that observing never disturbs a measurement of the heap. */
    static char buffer[1 << 16];
    owner = (long)getpid();
    channel = fopen(path, "wb");
    if (channel == NULL) {
        give_up_on_channel("cannot open the observation file");
    }
    setvbuf(channel, buffer, _IOFBF, sizeof buffer);
    fx_begin_limits(put_marker);
}

void fx_adopt_channel(void)
{
    owner = (long)getpid();
}

void fx_buffer_observations(void)
{
    buffered = true;
}

static void put_escaped(const void *data, size_t size)
{
    const unsigned char *bytes = data;
    size_t start = 0;
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] < ' ' || bytes[i] > '~' || bytes[i] == '%') {
            fwrite(bytes + start, 1, i - start, channel);
            fprintf(channel, "%%%02X", bytes[i]);
            start = i + 1;
        }
    }
    if (start < size) {
        fwrite(bytes + start, 1, size - start, channel);
    }
}

/* The path within the suite, wherever the suite was unpacked. */
static const char *suite_path(const char *file)
{
    for (const char *next = file; (next = strstr(next, "c-fixtures/")) != NULL; next++) {
        file = next;
    }
    return file;
}

static void begin_line(const char *kind, const char *name, const char *file, int line)
{
    if (channel == NULL) {
        give_up("observed before fx_begin", kind);
    }
    /* A child that the library forked must not speak for the fixture. */
    if (!buffered && (long)getpid() != owner) {
        _Exit(0);
    }
    pthread_mutex_lock(&channel_lock);
    fputs(kind, channel);
    fputc('\t', channel);
    fputs(name, channel);
    fputc('\t', channel);
    if (file != NULL && !buffered) {
        file = suite_path(file);
        put_escaped(file, strlen(file));
        fprintf(channel, ":%d", line);
    }
    fputc('\t', channel);
}

static void end_line(void)
{
    fputc('\n', channel);
    if (!buffered && fflush(channel) != 0) {
        give_up_on_channel("cannot write the observation file");
    }
    pthread_mutex_unlock(&channel_lock);
}

void fx_observe_int(const char *file, int line, const char *name, int64_t value)
{
    begin_line("int", name, file, line);
    fprintf(channel, "%" PRId64, value);
    end_line();
}

void fx_observe_uint(const char *file, int line, const char *name, uint64_t value)
{
    begin_line("int", name, file, line);
    fprintf(channel, "%" PRIu64, value);
    end_line();
}

void fx_observe_real(const char *file, int line, const char *name, double value)
{
    /* The bits, because decimal text depends on the locale and can round. */
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    begin_line("real", name, file, line);
    fprintf(channel, "%016" PRIx64, bits);
    end_line();
}

void fx_observe_bool(const char *file, int line, const char *name, bool value)
{
    begin_line("bool", name, file, line);
    fputs(value ? "true" : "false", channel);
    end_line();
}

void fx_observe_text(const char *file, int line, const char *name, const void *data, size_t size)
{
    begin_line("text", name, file, line);
    put_escaped(data, size);
    end_line();
}

void fx_observe_string(const char *file, int line, const char *name, const char *string)
{
    if (string != NULL) {
        fx_observe_text(file, line, name, string, strlen(string));
        return;
    }
    begin_line("none", name, file, line);
    end_line();
}

void fx_observe_hex(const char *file, int line, const char *name, const void *data, size_t size)
{
    begin_line("text", name, file, line);
    for (size_t i = 0; i < size; i++) {
        fprintf(channel, "%02x", ((const unsigned char *)data)[i]);
    }
    end_line();
}

void fx_observe_list(const char *file, int line, const char *name)
{
    begin_line("list", name, file, line);
    end_line();
}

void fx_open_record(const char *file, int line, const char *name)
{
    begin_line("open", name, file, line);
    end_line();
}

void fx_given(const void *data, size_t size)
{
    enum { KEPT_BYTES = 1024 };
    char whole[24];
    snprintf(whole, sizeof whole, "%" PRIu64, (uint64_t)size);
    begin_line("given", whole, NULL, 0);
    put_escaped(data, size < KEPT_BYTES ? size : KEPT_BYTES);
    end_line();
}

static void put_marker(const char *kind, const char *text)
{
    begin_line(kind, "", NULL, 0);
    put_escaped(text, strlen(text));
    end_line();
}

void fx_close_record(void)
{
    put_marker("close", "");
}

void fx_put_batch(const void *bytes, size_t size)
{
    begin_line("batch", "", NULL, 0);
    fprintf(channel, "%" PRIu64 "\n", (uint64_t)size);
    fwrite(bytes, 1, size, channel);
    end_line();
}

void fx_note_avoided(const char *function)
{
    put_marker("avoided", function);
}

int fx_end(void)
{
    fx_end_limits(put_marker);
    put_marker("end", "");
    if (fflush(channel) != 0) {
        give_up_on_channel("cannot write the observation file");
    }
    return 0;
}

/* Skips exit handlers: the library may have threads running or locks held. */
static _Noreturn void stop(const char *kind, const char *text)
{
    put_marker(kind, text);
    fflush(channel);
    _Exit(0);
}

void fx_skip(const char *reason)
{
    stop("skip", reason);
}

void fx_gap(const char *reason, const char *remedy)
{
    put_marker("remedy", remedy);
    stop("gap", reason);
}

void fx_inconclusive(const char *reason)
{
    stop("inconclusive", reason);
}

void fx_called_missing(const char *function)
{
    stop("missing", function);
}

void fx_broken(const char *what, const char *detail)
{
    char text[512];
    if (channel == NULL) {
        give_up(what, detail);
    }
    snprintf(text, sizeof text, "%s: %s", what, detail);
    stop("broken", text);
}
