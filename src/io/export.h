/* What a job asks about an export before it does the work. */
#ifndef MARI_IO_EXPORT_H
#define MARI_IO_EXPORT_H

#include "io/formats.h"

/* Whether such takes can be written in that format. */
bool mari_export_check(const mari_format *row, const mari_export_options *options, int take_count,
                       bool has_cloth, mari_error *error);

/* Whether mari_export writes the avatar alone, with a .vrma for each take beside it: the VRM
 * players of engines ignore the clips inside a .vrm. */
bool mari_export_splits(const mari_format *format, const mari_export_options *options);

/* Where those go, for the .vrm at `path`. NULL when the arena refuses. */
const char **mari_export_clip_paths(mari_arena *arena, const char *path,
                                    const mari_take *const *takes, int take_count);

#endif
