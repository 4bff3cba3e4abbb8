#include "support/portable_image.h"

#include "base/buffer.h"
#include <limits.h>

bool mari_image_for_export(mari_bytes *file, mari_buffer *converted, mari_bytes original,
                           const char *name, const mari_observer *observer)
{
    mari_image_format format = mari_image_format_of(original);
    mari_error error;
    mari_pixels pixels;
    bool usable;
    if (format == MARI_IMAGE_PNG || format == MARI_IMAGE_JPEG) {
        usable = mari_image_measure(&pixels.width, &pixels.height, original, &error);
        *file = original;
    } else {
        mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
        usable = mari_image_decode(&pixels, &arena, original, INT_MAX, &error) &&
                 mari_image_encode_png(converted, &pixels, &error);
        *file = mari_buffer_bytes(converted);
        mari_arena_release(&arena);
    }
    if (!usable) {
        mari_warn(observer, "image \"%s\" is left out: %s", name ? name : "", error.message);
    }
    return usable;
}
