/* Gives the generated avatar pictures of a test's own. */
#ifndef MARI_TESTS_BAKE_PAINTED_H
#define MARI_TESTS_BAKE_PAINTED_H

#include "asset/bake.h"
#include "harness/checked.h"
#include "harness/generated_avatar.h"

typedef void test_painter(uint8_t *rgba, int x, int y, int image);

static inline void test_paint(mari_avatar *avatar, int image, int side, test_painter *paint)
{
    mari_pixels pixels = {side, side, MARI_NEW(&avatar->arena, uint8_t, 4 * side * side)};
    require(pixels.rgba);
    for (int i = 0; i < side * side; i++)
        paint(pixels.rgba + 4 * (size_t)i, i % side, i / side, image);
    mari_buffer file = {0};
    mari_error error;
    assert_done(mari_image_encode_png(&file, &pixels, &error), error);
    avatar->images[image].file =
        (mari_bytes){MARI_COPY(&avatar->arena, uint8_t, file.data, file.size), file.size};
    mari_buffer_release(&file);
}

/* Makes a material read only that rectangle of its picture. An arm's own V runs from -1 to 2. */
static inline void test_read_within(mari_material *material, mari_vec2 corner, mari_vec2 size)
{
    mari_texture_use *base = &material->slots[MARI_SLOT_BASE];
    base->scale = (mari_vec2){size.x, size.y / 3};
    base->offset = (mari_vec2){corner.x, corner.y + size.y / 3};
    material->slots[MARI_SLOT_SHADE] = *base;
}

static inline mari_bake_options test_block_options(void)
{
    mari_bake_options options = mari_bake_defaults();
    options.block_textures = true;
    return options;
}

#endif
