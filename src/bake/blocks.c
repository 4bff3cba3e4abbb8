/* Block textures. A picture first loses what no triangle reads, and the resolution that its content
 * does not use. Palettes and pixel art grow instead, since a block holds only a few colours. */
#include "bake/blocks.h"

#include <assert.h>
#include <string.h>

enum {
    crop_margin = 2, /* texels, for the filter */
    /* Mipmaps end where the short side is one block, so a thinner picture would shimmer. */
    most_elongation = 8,
    least_trimmed_side = 32,
    most_palette_texels = 128 * 128,
    most_pixel_art_texels = 256 * 256
};

/* Shrinking may change no channel of any texel by more levels of 255 than this. A block format
 * rounds a colour by twice as much. */
static const float most_shrinking_error = 2.0f;

/* An image is a palette if this share of its triangles each take the colour of one texel. */
static const double palette_share = 0.9;

/* ---- Where an image is read ---- */

mari_reach mari_reach_begin(int width, int height)
{
    return (mari_reach){
        .size = {width, height}, .least = {INFINITY, INFINITY}, .most = {-INFINITY, -INFINITY}};
}

/* A turn is counted too, since a cut after it cannot be written as a texture transform. */
static bool reads_anywhere(const mari_bake_material *material, mari_texture_slot slot)
{
    return slot == MARI_SLOT_MATCAP || material->surface.slots[slot].rotation != 0.0f ||
           mari_material_moves_uvs(&material->surface) ||
           material->driven[MARI_MATERIAL_UV_TRANSFORM] != MARI_NONE;
}

static void add_triangle(mari_reach *reach, const mari_vec2 corners[3])
{
    bool flat = true;
    for (int axis = 0; axis < 2; axis++) {
        float least = INFINITY, most = -INFINITY, size = (float)reach->size[axis];
        for (int i = 0; i < 3; i++) {
            least = mari_min(least, axis ? corners[i].y : corners[i].x);
            most = mari_max(most, axis ? corners[i].y : corners[i].x);
        }
        reach->least[axis] = mari_min(reach->least[axis], least);
        reach->most[axis] = mari_max(reach->most[axis], most);
        flat &= floorf(least * size) == floorf(most * size);
    }
    reach->triangles++;
    reach->flat_triangles += flat;
}

void mari_reach_add(mari_reach *reach, const mari_baker *baker, const mari_mesh *mesh,
                    const mari_mesh_part *part, mari_texture_slot slot)
{
    const mari_bake_material *material = &baker->bake->materials[part->material];
    const mari_texture_use *use = &material->surface.slots[slot];
    const mari_texture *sampler = &baker->avatar->textures[use->texture];
    reach->repeats[0] |= mari_known_wrap(sampler->wrap_u) == MARI_TEXTURE_REPEAT;
    reach->repeats[1] |= mari_known_wrap(sampler->wrap_v) == MARI_TEXTURE_REPEAT;
    reach->nearest |= sampler->mag_filter == MARI_FILTER_NEAREST;
    if (reads_anywhere(material, slot)) {
        reach->least[0] = reach->least[1] = -INFINITY;
        reach->most[0] = reach->most[1] = INFINITY;
    }
    if (slot == MARI_SLOT_MATCAP) return;
    const mari_vec2 *uvs = use->uv_set == 1 && mesh->uvs[1] ? mesh->uvs[1] : mesh->uvs[0];
    for (int at = part->first_index; at < part->first_index + part->index_count; at += 3) {
        mari_vec2 corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] =
                mari_texture_use_uv(use, uvs ? uvs[mesh->indices[at + i]] : (mari_vec2){0});
        add_triangle(reach, corners);
    }
}

/* ---- Cutting and resizing ---- */

/* The start is as round a number as it can be, which leaves the finer mipmaps as they were. */
static void crop(mari_trim_axis *axis, float least, float most, int least_side)
{
    if (!(least >= 0.0f && most <= 1.0f && least <= most)) return;
    int first = (int)floorf(least * (float)axis->whole) - crop_margin;
    int end = (int)ceilf(most * (float)axis->whole) + crop_margin;
    axis->clamps = first >= 0 && end <= axis->whole;
    first = mari_max_int(first, 0);
    end = mari_min_int(end, axis->whole);
    while (axis->kept / 2 >= mari_max_int(end - first, least_side)) axis->kept /= 2;
    axis->clamps |= axis->kept < axis->whole;
    axis->size = axis->kept;
    for (int step = axis->whole; axis->first + axis->kept < end; step /= 2)
        axis->first = mari_min_int(first / step * step, axis->whole - axis->kept);
}

/* Whether one channel of a row or a column comes back from the means of `factor` texels. */
static bool line_survives(const uint8_t *line, size_t step, int length, int factor, bool repeats)
{
    float padded[MARI_BAKE_PAGE_SIDE / 2 + 2], *means = padded + 1;
    int count = length / factor;
    assert(count > 0);
    for (int i = 0; i < count; i++) {
        int sum = 0;
        for (int k = i * factor; k < (i + 1) * factor; k++) sum += line[(size_t)k * step];
        means[i] = (float)sum / (float)factor;
    }
    means[-1] = means[repeats ? count - 1 : 0];
    means[count] = means[repeats ? 0 : count - 1];
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < factor; k++, line += step) {
            float away = ((float)k + 0.5f) / (float)factor - 0.5f;
            float shown = means[i] + fabsf(away) * (means[away < 0.0f ? i - 1 : i + 1] - means[i]);
            if (fabsf(shown - (float)*line) > most_shrinking_error) return false;
        }
    }
    return true;
}

static bool survives_halving(const mari_pixels *pixels, const mari_trim *trim, int axis,
                             bool repeats)
{
    const size_t steps[] = {4, 4 * (size_t)pixels->width};
    const mari_trim_axis *along = &trim->axes[axis];
    const uint8_t *line = pixels->rgba + (size_t)trim->axes[0].first * steps[0] +
                          (size_t)trim->axes[1].first * steps[1];
    for (int i = 0; i < trim->axes[!axis].kept; i++, line += steps[!axis]) {
        for (int channel = 0; channel < 4; channel++) {
            if (!line_survives(line + channel, steps[axis], along->kept,
                               2 * along->kept / along->size, repeats && !along->clamps))
                return false;
        }
    }
    return true;
}

static void shrink(mari_trim *trim, const mari_pixels *pixels, const mari_reach *reach)
{
    for (bool any = true; any;) {
        any = false;
        for (int axis = 0; axis < 2; axis++) {
            int half = trim->axes[axis].size / 2;
            if (half < least_trimmed_side || half * most_elongation < trim->axes[!axis].size ||
                !survives_halving(pixels, trim, axis, reach->repeats[axis]))
                continue;
            trim->axes[axis].size = half;
            any = true;
        }
    }
}

mari_trim mari_trim_plan(const mari_pixels *pixels, const mari_reach *reach, int cap)
{
    int width = pixels->width, height = pixels->height;
    mari_trim trim = {
        .axes = {{width, 0, width, width, false}, {height, 0, height, height, false}}};
    int64_t texels = (int64_t)reach->size[0] * reach->size[1];
    int least_side =
        mari_max_int(mari_max_int(width, height) / most_elongation, least_trimmed_side);
    for (int axis = 0; axis < 2; axis++)
        crop(&trim.axes[axis], reach->least[axis], reach->most[axis], least_side);
    if (texels > 1 && texels <= (reach->nearest ? most_pixel_art_texels : most_palette_texels)) {
        trim.sharp = reach->nearest ||
                     (double)reach->flat_triangles > palette_share * (double)reach->triangles;
        for (mari_trim_axis *axis = trim.axes; axis < trim.axes + 2; axis++)
            axis->size = mari_min_int(axis->size * MARI_BLOCK_SIDE, cap);
    } else if (!reach->nearest) {
        shrink(&trim, pixels, reach);
    }
    for (mari_trim_axis *axis = trim.axes; axis < trim.axes + 2; axis++)
        axis->size = mari_max_int(axis->size, MARI_BLOCK_SIDE);
    return trim;
}

void mari_trim_cut(mari_pixels *pixels, const mari_trim *trim)
{
    const mari_trim_axis *across = &trim->axes[0], *down = &trim->axes[1];
    size_t row_bytes = 4 * (size_t)across->kept;
    for (int y = 0; y < down->kept; y++) {
        memmove(pixels->rgba + (size_t)y * row_bytes,
                pixels->rgba + 4 * (size_t)((down->first + y) * pixels->width + across->first),
                row_bytes);
    }
    pixels->width = across->kept;
    pixels->height = down->kept;
}

static void move_axis(float *scale, float *offset, const mari_trim_axis *axis)
{
    float growth = (float)axis->whole / (float)axis->kept;
    *scale *= growth;
    *offset = *offset * growth - (float)axis->first / (float)axis->kept;
}

void mari_trim_move_uvs(mari_texture_use *use, const mari_trim *trim)
{
    move_axis(&use->scale.x, &use->offset.x, &trim->axes[0]);
    move_axis(&use->scale.y, &use->offset.y, &trim->axes[1]);
}

/* ---- Compressing ---- */

/* `spares` has room for the first mipmap and for the second. */
static bool compress_layer(mari_baker *baker, int layer, uint8_t *const spares[2])
{
    mari_bake *bake = baker->bake;
    mari_pixels pixels = mari_bake_layer(bake, layer);
    size_t start = 0;
    for (int level = 0;; level++) {
        size_t size = mari_block_image_bytes(pixels.width);
        for (mari_block_format format = 0; format < MARI_BLOCK_FORMAT_COUNT; format++) {
            if (!mari_block_image_encode(bake->blocks[format] + start + (size_t)layer * size,
                                         &pixels, format, baker->workers, baker->error))
                return false;
        }
        if (pixels.width == 1) return true;
        start += size * (size_t)bake->layer_count;
        mari_pixels half = {pixels.width / 2, pixels.height / 2, spares[level % 2]};
        mari_resample(half, half.width, &pixels, MARI_RESAMPLE_MIPMAP);
        pixels = half;
    }
}

bool mari_baker_add_blocks(mari_baker *baker)
{
    mari_bake *bake = baker->bake;
    size_t texels = (size_t)bake->layer_side * (size_t)bake->layer_side;
    uint8_t *const spares[] = {MARI_NEW(&baker->scratch, uint8_t, texels),
                               MARI_NEW(&baker->scratch, uint8_t, texels / 4)};
    for (mari_block_format format = 0; format < MARI_BLOCK_FORMAT_COUNT; format++) {
        bake->blocks[format] = MARI_NEW(&bake->arena, uint8_t,
                                        mari_bake_block_bytes(bake->layer_count, bake->layer_side));
    }
    bool done = mari_baker_check(baker);
    for (int layer = 0; done && layer < bake->layer_count; layer++) {
        done = mari_progress(&baker->options.observer, "compressing textures",
                             (float)layer / (float)bake->layer_count, baker->error) &&
               compress_layer(baker, layer, spares);
    }
    return done;
}
