/* Writes bitstream containers, sound or broken, without help from any library under test. */
#ifndef TICKPROOF_REMARKS_CONTAINER_H
#define TICKPROOF_REMARKS_CONTAINER_H

#include "remarks/bytes.h"
#include "remarks/remark.h"

/* Holds `remarks`, or if that is NULL what these parameters list:
 *   strings         the string table
 *   blocks          a remark each: records as "CODE OPERAND...", separated by semicolons
 * The layout follows from:
 *   container       version 0 or 1
 *   named_file      the remarks go to a file that the container names. "present", or else
 *                   "absent", "empty", "folder", "garbage" or "loop" (it names itself)
 * These break it:
 *   omit_record     the code of a metadata record to leave out
 *   magic, stated_version, stated_type, remark_version  replace the true values
 *   extra_at        where `extra_bits` (records.h) go: the end of the block "info", "meta" or "last_remark",
 *                   or "before_meta", "after_remarks", "end" or "end_of_link"
 *   extra_times     how often they are written */
void write_container(struct bytes *out, const struct remarks *remarks);

#endif
