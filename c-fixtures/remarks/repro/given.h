/* What a reproducer hands to the parser. */
#ifndef TICKPROOF_REMARKS_REPRO_GIVEN_H
#define TICKPROOF_REMARKS_REPRO_GIVEN_H

#include "remarks/source.h"

#include "remarks/bytes.h"

FX_SOURCE("given.c")

/* `beyond` more bytes follow the source in memory. A file that it names is observed too. */
void observe_source(const struct source *source, size_t beyond);

#endif
