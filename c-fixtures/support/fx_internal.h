/* Shared by the support files and by code that the harness generates. Not for fixtures. */
#ifndef TICKPROOF_FX_INTERNAL_H
#define TICKPROOF_FX_INTERNAL_H

#include <stddef.h>

void fx_open_channel(const char *path);
/* For packed/records.c: a line with the size, and then the bytes as they are. */
void fx_put_batch(const void *bytes, size_t size);
/* Lets a child that the fixture itself forked observe in its place. */
void fx_adopt_channel(void);

/* If set, they run at the end of fx_begin and at the start of each fx_thread. */
extern void (*fx_on_begin)(int argc, char **argv);
extern void (*fx_on_thread_start)(void);

/* Tell `note` of each low limit that the process inherited, and at the end of each that it came close to. */
void fx_begin_limits(void (*note)(const char *kind, const char *text));
void fx_end_limits(void (*note)(const char *kind, const char *text));

/* Stands in for a function that the library lacks. */
_Noreturn void fx_called_missing(const char *function);
void fx_note_avoided(const char *function);

#if defined(_WIN32)
/* A header that says dllimport makes its callers go through this pointer. */
#define FX_IMPORT_SLOT(symbol) void (*__imp_##symbol)(void) = symbol;
#else
#define FX_IMPORT_SLOT(symbol)
#endif
#define FX_STAND_IN(symbol, function) void symbol(void) { fx_called_missing(function); } FX_IMPORT_SLOT(symbol)

#endif
