/* UDIM tiles, for tools that read the merged mesh's UVs as they stand. A tile shows its material's
 * base colour with the repeats, the texture transform and the colour factor painted in. */
#include "formats/bake/files.h"

#include "asset/bake_decode.h"
#include "math/color.h"
#include "math/geometry.h"

enum { first_tile = 1001, plain_side = 4 };

static int tile_side(int picture_side, float repeats)
{
    return (int)mari_clamp(roundf((float)picture_side * fabsf(repeats)), 1.0f, MARI_BAKE_PAGE_SIDE);
}

static void paint_tile(mari_pixels *tile, mari_arena *arena, const mari_bake *bake, int index)
{
    const mari_bake_material *material = &bake->materials[index];
    const mari_texture_use *use = &material->surface.slots[MARI_SLOT_BASE];
    const mari_texture_use none = {.texture = MARI_NONE};
    if (use->uv_set != 0) use = &none; /* only the first set is in the tile */
    mari_vec2 scale = material->uv_scale, offset = material->uv_offset;
    *tile = (mari_pixels){plain_side, plain_side, NULL};
    if (use->texture != MARI_NONE) {
        tile->width = tile_side(bake->pictures[use->texture].width, scale.x * use->scale.x);
        tile->height = tile_side(bake->pictures[use->texture].height, scale.y * use->scale.y);
    }
    tile->rgba = mari_arena_alloc(arena, (size_t)tile->width * (size_t)tile->height, 4);

    mari_vec4 color = material->surface.base_color;
    const float factors[] = {color.x, color.y, color.z, color.w};
    uint8_t tinted[4][256];
    for (int i = 0; i < 4 * 256; i++) {
        float value = (float)(i % 256) / 255.0f, factor = mari_clamp(factors[i / 256], 0.0f, 1.0f);
        value =
            i < 3 * 256 ? mari_linear_to_srgb(mari_srgb_to_linear(value) * factor) : value * factor;
        tinted[i / 256][i % 256] = (uint8_t)(value * 255.0f + 0.5f);
    }
    int column = index % MARI_BAKE_UDIM_COLUMNS, row = index / MARI_BAKE_UDIM_COLUMNS;
    for (int i = 0; tile->rgba && i < tile->width * tile->height; i++) {
        int x = i % tile->width, y = i / tile->width;
        float u = (float)column + ((float)x + 0.5f) / (float)tile->width;
        float v = ((float)y + 0.5f) / (float)tile->height - (float)row;
        const uint8_t *texel =
            mari_bake_texel(bake, use, (mari_vec2){u * scale.x + offset.x, v * scale.y + offset.y});
        for (int k = 0; k < 4; k++) tile->rgba[4 * i + k] = tinted[k][texel[k]];
    }
}

bool mari_bake_put_udim(mari_bake_writer *writer, const mari_bake *bake, const char *stem)
{
    return mari_bake_put_gallery(
        writer, &(mari_bake_gallery){bake->material_count, bake, stem, first_tile, paint_tile});
}
