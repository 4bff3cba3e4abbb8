/* UDIM tiles, for tools that read the merged mesh's UVs as they stand. A tile shows its material's
 * base colour with the repeats, the texture transform and the colour factor painted in. */
#include "formats/bake/files.h"

#include "math/color.h"
#include "math/geometry.h"

enum { first_tile = 1001, plain_side = 4 };

static int wrap_texel(float place, int side, int wrap)
{
    float size = (float)side;
    if (wrap != MARI_TEXTURE_CLAMP) {
        float period = wrap == MARI_TEXTURE_MIRROR ? 2.0f * size : size;
        place -= period * floorf(place / period);
        if (place > size) place = period - place;
    }
    return (int)mari_clamp(place, 0.0f, size - 1.0f);
}

static const uint8_t *texel_at(const mari_bake *bake, const mari_texture_use *use, mari_vec2 uv)
{
    static const uint8_t white[] = {255, 255, 255, 255};
    if (use->texture == MARI_NONE || use->uv_set != 0) return white;
    const mari_bake_picture *picture = &bake->pictures[use->texture];
    uv = mari_texture_use_uv(use, uv);
    float across = uv.x * (float)picture->width, down = uv.y * (float)picture->height;
    int x = picture->x + wrap_texel(across, picture->width, picture->wrap_u);
    int y = picture->y + wrap_texel(down, picture->height, picture->wrap_v);
    return mari_bake_layer(bake, picture->layer).rgba + (size_t)(y * bake->layer_side + x) * 4;
}

static int tile_side(int picture_side, float repeats)
{
    return (int)mari_clamp(roundf((float)picture_side * fabsf(repeats)), 1.0f, MARI_BAKE_PAGE_SIDE);
}

static void paint_tile(mari_pixels *tile, mari_arena *arena, const mari_bake *bake, int index)
{
    const mari_bake_material *material = &bake->materials[index];
    const mari_texture_use *use = &material->surface.slots[MARI_SLOT_BASE];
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
            texel_at(bake, use, (mari_vec2){u * scale.x + offset.x, v * scale.y + offset.y});
        for (int k = 0; k < 4; k++) tile->rgba[4 * i + k] = tinted[k][texel[k]];
    }
}

bool mari_bake_put_udim(mari_bake_writer *writer, const mari_bake *bake, const char *stem)
{
    return mari_bake_put_gallery(
        writer, &(mari_bake_gallery){bake->material_count, bake, stem, first_tile, paint_tile});
}
