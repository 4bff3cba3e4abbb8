/* The textures of a model, as authors leave them: named by a path from another machine, missing, or
 * broken. An avatar is still of use without one. */
#ifndef MARI_ASSET_NAMED_IMAGE_H
#define MARI_ASSET_NAMED_IMAGE_H

#include "asset/material.h"
#include "base/arena.h"
#include <marionette/load.h>

/* Both copy the image into `arena`. One that cannot be used gets a warning that names it, and
 * `image->file.data` is then NULL. They fail only on a limit, or for want of memory. */

/* For an image that the model holds. */
bool mari_image_adopt(mari_image *image, mari_arena *arena, const char *name, mari_bytes file,
                      const mari_load_options *options, mari_error *error);

/* For one that it names. The path may have backslashes. Where it leads nowhere, or out of the
 * model's folder, its last parts are tried inside that folder, and then inside "textures". */
bool mari_image_find(mari_image *image, mari_arena *arena, const char *path,
                     const mari_load_options *options, mari_error *error);

/* Fails unless the image is of a kind that can be decoded, and within the limit on its sides. */
bool mari_image_check(mari_bytes file, const mari_limits *limits, mari_error *error);

#endif
