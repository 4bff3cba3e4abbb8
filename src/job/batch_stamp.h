/* Knowing that an output is finished. Beside the outputs, .stamps/ holds for each a digest of all
 * that it was made from and of what was written, so a changed input, setting or output shows. */
#ifndef MARI_JOB_BATCH_STAMP_H
#define MARI_JOB_BATCH_STAMP_H

#include "job/batch.h"

/* Of a file's content, or of a folder's files. 0 stands for content that cannot be vouched for: a
 * file that cannot be read, or a glTF that draws on others. */
uint64_t mari_digest_of_path(const char *path, size_t limit);

/* The same, with the textures that a model of any other format finds beside it. */
uint64_t mari_digest_of_avatar(const char *path, const mari_load_options *load);

/* Of the settings, the files that they name, and this version of the library. */
uint64_t mari_digest_of_settings(const mari_batch_plan *plan, size_t limit);

/* 0 when either is. */
uint64_t mari_digest_join(uint64_t a, uint64_t b);

/* Marks a path as a batch's own, before the output is written, with a stamp that matches nothing.
 */
bool mari_stamp_claim(const char *output, mari_error *error);
bool mari_stamp_exists(const char *output);

bool mari_stamp_matches(const char *output, uint64_t made_from);
bool mari_stamp_write(const char *output, uint64_t made_from, mari_error *error);

#endif
