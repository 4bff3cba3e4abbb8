/* Images in the two formats that every importer reads. */
#ifndef MARI_SUPPORT_PORTABLE_IMAGE_H
#define MARI_SUPPORT_PORTABLE_IMAGE_H

#include "support/image.h"
#include <marionette/math.h>

/* Points `file` at a PNG or JPEG: `original`, or a PNG made in the empty `converted`,
 * which the caller releases. False, with a warning, for an image that cannot be read. `name` may be
 * NULL. */
bool mari_image_for_export(mari_bytes *file, mari_buffer *converted, mari_bytes original,
                           const char *name, const mari_observer *observer);

/* The same, with its colours multiplied by a linear `tint`. */
bool mari_image_tinted_for_export(mari_bytes *file, mari_buffer *converted, mari_bytes original,
                                  mari_vec3 tint, const char *name, const mari_observer *observer);

/* Points `file` at a PNG of the pixels, in the arena. */
bool mari_image_keep_as_png(mari_bytes *file, mari_arena *arena, const mari_pixels *pixels,
                            mari_error *error);

#endif
