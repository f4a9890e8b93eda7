/* Shared by the support files and by code that the harness generates. Not for fixtures. */
#ifndef TICKPROOF_FX_INTERNAL_H
#define TICKPROOF_FX_INTERNAL_H

void fx_open_channel(const char *path);

/* Stands in for a function that the library lacks. */
_Noreturn void fx_called_missing(const char *function);
void fx_note_avoided(const char *function);

#endif
