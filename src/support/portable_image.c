#include "support/portable_image.h"

#include "base/buffer.h"
#include "math/color.h"
#include "math/geometry.h"
#include <limits.h>

static const mari_vec3 white = {1.0f, 1.0f, 1.0f};

static void multiply(mari_pixels *pixels, mari_vec3 tint)
{
    const float factors[] = {tint.x, tint.y, tint.z};
    size_t count = (size_t)pixels->width * (size_t)pixels->height;
    for (size_t channel = 0; channel < 3; channel++) {
        uint8_t tinted[256];
        for (int i = 0; i < 256; i++) {
            float linear = mari_srgb_to_linear((float)i / 255.0f) * factors[channel];
            tinted[i] =
                (uint8_t)(255.0f * mari_linear_to_srgb(mari_clamp(linear, 0.0f, 1.0f)) + 0.5f);
        }
        for (size_t i = channel; i < 4 * count; i += 4) pixels->rgba[i] = tinted[pixels->rgba[i]];
    }
}

bool mari_image_tinted_for_export(mari_bytes *file, mari_buffer *converted, mari_bytes original,
                                  mari_vec3 tint, const char *name, const mari_observer *observer)
{
    mari_image_format format = mari_image_format_of(original);
    mari_error error;
    mari_pixels pixels;
    bool usable, is_plain = mari_vec3_equal(tint, white);
    if (is_plain && (format == MARI_IMAGE_PNG || format == MARI_IMAGE_JPEG)) {
        usable = mari_image_measure(&pixels.width, &pixels.height, original, &error);
        *file = original;
    } else {
        mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
        usable = mari_image_decode(&pixels, &arena, original, INT_MAX, &error);
        if (usable && !is_plain) multiply(&pixels, tint);
        usable = usable && mari_image_encode_png(converted, &pixels, &error);
        *file = mari_buffer_bytes(converted);
        mari_arena_release(&arena);
    }
    if (!usable) {
        mari_warn(observer, "image \"%s\" is left out: %s", name ? name : "", error.message);
    }
    return usable;
}

bool mari_image_for_export(mari_bytes *file, mari_buffer *converted, mari_bytes original,
                           const char *name, const mari_observer *observer)
{
    return mari_image_tinted_for_export(file, converted, original, white, name, observer);
}

bool mari_image_keep_as_png(mari_bytes *file, mari_arena *arena, const mari_pixels *pixels,
                            mari_error *error)
{
    mari_buffer png = {0};
    bool done = mari_image_encode_png(&png, pixels, error);
    if (done) *file = (mari_bytes){MARI_COPY(arena, uint8_t, png.data, png.size), png.size};
    mari_buffer_release(&png);
    return done && mari_arena_check(arena, error);
}
