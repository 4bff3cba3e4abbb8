/* An avatar's images in the two formats that every importer reads. */
#ifndef MARI_ASSET_PORTABLE_IMAGE_H
#define MARI_ASSET_PORTABLE_IMAGE_H

#include "asset/material.h"
#include "support/image.h"

/* Points `file` at a PNG or JPEG: the image's own bytes, or a PNG made in the empty `converted`,
 * which the caller releases. False, with a warning, for an image that cannot be read. */
bool mari_image_for_export(mari_bytes *file, mari_buffer *converted, const mari_image *image,
                           const mari_observer *observer);

#endif
