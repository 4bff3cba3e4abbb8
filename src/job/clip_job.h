/* From a motion file to a .mclip. */
#ifndef MARI_JOB_CLIP_JOB_H
#define MARI_JOB_CLIP_JOB_H

#include "job/option.h"
#include <marionette/packaging.h>

typedef struct mari_pack_settings {
    const char *output;
    const char *clip;          /* NULL for the first that moves */
    const char *skeleton_path; /* of a .mclip whose skeleton to share, or NULL */
    mari_pack_options options;
} mari_pack_settings;

mari_pack_settings mari_pack_settings_defaults(void);
extern const mari_option_table mari_pack_table;

/* Appends a few lines for people to `report`, once the file is written. */
bool mari_pack_file(mari_buffer *report, const char *path, const mari_pack_settings *settings,
                    const mari_load_options *load, mari_error *error);

#endif
