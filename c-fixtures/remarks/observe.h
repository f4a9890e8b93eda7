/* Reports an entry as the fields of the open record. */
#ifndef TICKPROOF_REMARKS_OBSERVE_H
#define TICKPROOF_REMARKS_OBSERVE_H

#include "reader.h"

#include "fixture.h"

FX_SOURCE("observe.c")

void observe_entry(remark_entry entry);

#endif
