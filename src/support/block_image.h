/* Pictures in the block formats that GPUs sample directly. */
#ifndef MARI_SUPPORT_BLOCK_IMAGE_H
#define MARI_SUPPORT_BLOCK_IMAGE_H

#include "support/image.h"
#include "support/threads.h"

typedef enum mari_block_format {
    MARI_BLOCKS_BC3, /* of desktops; also called DXT5 */
    /* Of phones. It is ETC2 RGB, which has no alpha, so the colours are followed by a second
     * picture: the alpha as grey, encoded so that an sRGB sampler gives it back. */
    MARI_BLOCKS_ETC2,
    MARI_BLOCK_FORMAT_COUNT
} mari_block_format;

enum { MARI_BLOCK_SIDE = 4 };

/* Of a square picture in either format: a byte a texel, in whole blocks. */
static inline size_t mari_block_image_bytes(int side)
{
    size_t padded = (size_t)(side < MARI_BLOCK_SIDE ? MARI_BLOCK_SIDE : side);
    return padded * padded;
}

/* Fails if an encoder is not installed. */
bool mari_block_image_check(mari_error *error);

/* `pixels` is a square whose side is a power of two. */
bool mari_block_image_encode(uint8_t *blocks, const mari_pixels *pixels, mari_block_format format,
                             mari_workers *workers, mari_error *error);

#endif
