/* Seeded remarks whose every field is known, for inputs too large to write out in a case. */
#ifndef TICKPROOF_REMARKS_GENERATE_H
#define TICKPROOF_REMARKS_GENERATE_H

#include "bytes.h"
#include "remark.h"

#define WORD_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_."

/* Parameters:
 *   generate      how many remarks
 *   arguments     how many in each remark (default: 0 to 5)
 *   length        of every string (default: 1 to 70, around the widths of vector scans)
 *   rising        "length" or "arguments": it grows by one with every remark
 *   vocabulary    how many different strings there are, all nearly alike (default: none repeats)
 *   words         a list: the first is every string of the first remark, and so on. `word_ending` is added to each value
 *   hotness_bits  the widest hotness (default 32)
 *   alphabet      "words" (default) needs no quoting, "spaced" and "accented" need quotes, "apostrophes" needs them
 *                 doubled, "escapes" needs backslashes, and "binary" is any byte but NUL
 *   odd_keys      keys use the alphabet too, as no compiler's do */
struct remarks generate_remarks(uint64_t seed);

/* Writes them as a compiler does. */
void write_yaml(struct bytes *out, const struct remarks *remarks);

#endif
