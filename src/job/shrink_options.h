/* The options and the report that exports, bakes and packages share, for small downloads. */
#ifndef MARI_JOB_SHRINK_OPTIONS_H
#define MARI_JOB_SHRINK_OPTIONS_H

#include "job/option.h"
#include <marionette/shrink.h>

/* clang-format off */
/* Rows of a table. Each takes the offset of its field. */
#define MARI_TEXTURE_SIZE_ROW(offset, when_unset) \
    {"texture-size", "Texture size", MARI_OPTION_INT, offset, \
     "Scale down textures whose width or height is larger than this. A bake rounds it down to a power of two, " \
     "at most 2048.", \
     .unit = MARI_UNIT_PIXELS, .low = 1, .high = 65536, .unset = (when_unset)}
#define MARI_COMPRESS_ROW(offset) \
    {"compress", "Compress", MARI_OPTION_FLAG, offset, \
     .help = "Make a small download for the web. This uses WebP textures, compresses meshes and clips, and " \
             "removes unused morph targets."}
#define MARI_ALL_MORPHS_ROW(offset) \
    {"all-morphs", "All morph targets", MARI_OPTION_FLAG, offset, \
     .help = "Keep the morph targets that no clip or expression uses, for example for face tracking."}

/* All three, for the mari_shrink_options at `offset`. */
#define MARI_SHRINK_ROWS(offset) \
    MARI_TEXTURE_SIZE_ROW((offset) + offsetof(mari_shrink_options, texture_size), \
                          "the original size, or 2048 in a bake"), \
    MARI_COMPRESS_ROW((offset) + offsetof(mari_shrink_options, compress)), \
    MARI_ALL_MORPHS_ROW((offset) + offsetof(mari_shrink_options, all_morphs))
/* clang-format on */

/* A few lines on the size and the error. `besides` names an error that is not counted, or is NULL.
 */
void mari_shrink_summary(mari_buffer *text, const mari_shrink_report *report, const char *besides);

#endif
