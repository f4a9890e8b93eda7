/* Records for a `dump` fixture that writes millions of them. They are packed in binary, which `--input` compares
 * without decoding it (docs/comparing.md). For one thread, and for one list. */
#ifndef TICKPROOF_PACKED_RECORDS_H
#define TICKPROOF_PACKED_RECORDS_H

#include "fixture.h"

FX_SOURCE("records.c")

/* A field is known by its place in `names`, which has up to 32 with commas between. The first is the list's own. */
void fx_pack_begin(const char *names);
void fx_pack_end(void);

/* What is packed up to fx_pack_close is a record's fields, or a list's items. These nest 8 deep. */
void fx_pack_record(unsigned field);
void fx_pack_list(unsigned field);
void fx_pack_close(void);

void fx_pack_text(unsigned field, const void *data, size_t size);
void fx_pack_uint(unsigned field, uint64_t value);
void fx_pack_none(unsigned field);

#endif
