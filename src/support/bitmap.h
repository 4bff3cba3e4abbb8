/* BMP and TGA, through stb_image. */
#ifndef MARI_SUPPORT_BITMAP_H
#define MARI_SUPPORT_BITMAP_H

#include "support/image.h"

/* Finds the size, and then decodes if `pixels` has memory to decode into. False for other files,
 * and for one that is cut off. A TGA has no signature, so this is also how one is recognised. */
bool mari_bitmap_read(mari_pixels *pixels, mari_bytes file);

#endif
