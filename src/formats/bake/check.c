#include "formats/bake/check.h"

#include <string.h>

static bool holds(bool condition, const char *fault, mari_error *error)
{
    return condition || mari_fail(error, MARI_ERROR_CORRUPT, "%s; bake it again", fault);
}

static bool is_power_of_two(int value)
{
    return value > 0 && (value & (value - 1)) == 0;
}

static bool is_box(mari_box box)
{
    return box.low.x <= box.high.x && box.low.y <= box.high.y && box.low.z <= box.high.z;
}

static bool levels_fit(const mari_bake_mesh *mesh)
{
    int64_t next = 0;
    float last_error = 0.0f;
    for (const mari_bake_level *level = mesh->levels; level < mesh->levels + mesh->level_count;
         level++) {
        for (int pass = 0; pass < MARI_PASS_COUNT; pass++) {
            mari_bake_range range = level->passes[pass];
            if (range.first_index != next || range.index_count % 3 != 0) return false;
            next += range.index_count;
        }
        if (level->error < last_error) return false;
        last_error = level->error;
    }
    return mesh->level_count > 0 && next > 0 && next == mesh->index_count;
}

static bool clips_fit(const mari_bake *bake)
{
    int64_t frames = 0, spans = 0;
    for (const mari_bake_clip *clip = bake->clips; clip < bake->clips + bake->clip_count; clip++) {
        if (clip->first_frame != frames || clip->first_span != spans || clip->frame_count < 1 ||
            !(clip->frame_rate > 1e-6f) || !is_box(clip->bounds)) {
            return false;
        }
        frames += clip->frame_count;
        if (bake->mode == MARI_BAKE_GEOMETRY) spans += mari_bake_clip_span_count(clip);
    }
    return frames > 0 && frames <= MARI_BAKE_MAX_FRAMES && frames == bake->frame_count &&
           spans == bake->span_count;
}

static bool rig_fits(const mari_bake *bake)
{
    int sets = bake->mesh.influence_sets;
    if (bake->bone_encoding != MARI_BONES_RIGID &&
        (bake->bone_encoding != MARI_BONES_MATRIX || bake->dual_quaternion)) {
        return false;
    }
    if (bake->mode != MARI_BAKE_BONES) {
        return sets == 0 && bake->bone_count == 0 && bake->morph_count == 0 &&
               bake->expression_count == 0 && bake->constants.texel_count == 0;
    }
    return (sets == 1 || sets == 2) && bake->bone_count > 0 &&
           bake->bone_count <= bake->constants.texel_count;
}

static bool pages_fit(const mari_bake_texture *texture, int64_t texel_count)
{
    mari_bake_texture planned;
    return texel_count == texture->texel_count &&
           mari_bake_texture_plan(&planned, (size_t)texel_count, 4, NULL) &&
           planned.rows == texture->rows && planned.pages == texture->pages;
}

static bool animation_fits(const mari_bake *bake)
{
    if (bake->value_count > bake->material_count * MARI_MATERIAL_VALUE_COUNT) return false;
    mari_bake laid_out = *bake;
    mari_bake_lay_out_record(&laid_out);
    int64_t frames = bake->frame_count;
    return memcmp(&laid_out.record, &bake->record, sizeof bake->record) == 0 &&
           pages_fit(&bake->frames, frames * bake->record.size) &&
           pages_fit(&bake->constants, bake->constants.texel_count) &&
           pages_fit(&bake->vertices,
                     bake->mode == MARI_BAKE_VAT ? frames * bake->mesh.vertex_count : 0);
}

static bool side_fits(int place, int side, int wrap, int layer_side)
{
    return is_power_of_two(side) && place % side == 0 && place <= layer_side - side &&
           wrap == mari_known_wrap(wrap);
}

static bool pictures_fit(const mari_bake *bake)
{
    for (int i = 0; i < bake->picture_count; i++) {
        const mari_bake_picture *picture = &bake->pictures[i];
        if (picture->layer >= bake->layer_count ||
            !side_fits(picture->x, picture->width, picture->wrap_u, bake->layer_side) ||
            !side_fits(picture->y, picture->height, picture->wrap_v, bake->layer_side)) {
            return false;
        }
    }
    return is_power_of_two(bake->layer_side) && bake->layer_side <= MARI_BAKE_PAGE_SIDE &&
           bake->layer_count >= 1 && bake->layer_count <= MARI_BAKE_MAX_PAGES;
}

static bool blocks_fit(const mari_bake *bake)
{
    int least_side = bake->layer_side;
    for (int i = 0; i < bake->picture_count; i++) {
        const mari_bake_picture *picture = &bake->pictures[i];
        least_side = mari_min_int(least_side, mari_min_int(picture->width, picture->height));
    }
    return least_side >= MARI_BLOCK_SIDE && bake->layer_count <= MARI_BAKE_MAX_BLOCK_LAYERS;
}

static bool materials_fit(const mari_bake *bake)
{
    for (int i = 0; i < bake->material_count; i++) {
        const mari_bake_material *material = &bake->materials[i];
        for (int slot = 0; slot < MARI_SLOT_COUNT; slot++) {
            const mari_texture_use *use = &material->surface.slots[slot];
            if (use->texture >= bake->picture_count || use->uv_set > 1) return false;
        }
        for (int value = 0; value < MARI_MATERIAL_VALUE_COUNT; value++) {
            if (material->driven[value] >= bake->value_count) return false;
        }
    }
    return true;
}

static bool expressions_fit(const mari_bake *bake)
{
    for (int i = 0; i < bake->expression_count; i++) {
        const mari_expression *expression = &bake->expressions[i];
        for (int k = 0; k < expression->morph_bind_count; k++) {
            if (expression->morph_binds[k].morph >= bake->morph_count) return false;
        }
        for (int k = 0; k < expression->material_bind_count; k++) {
            if (expression->material_binds[k].material >= bake->material_count) return false;
        }
    }
    return true;
}

bool mari_bake_check_manifest(const mari_bake *bake, const mari_limits *limits, mari_error *error)
{
    const mari_bake_mesh *mesh = &bake->mesh;
    if (mesh->vertex_count > limits->vertices || bake->layer_side > limits->image_side) {
        return mari_fail(
            error, MARI_ERROR_LIMIT,
            "the bake has %d vertices and textures of %d pixels, but the limits are %d and %d; if "
            "you trust the bake, raise the option 'limit-vertices' or the option 'limit-image'",
            mesh->vertex_count, bake->layer_side, limits->vertices, limits->image_side);
    }
    return holds(mesh->index_size == (mesh->vertex_count > UINT16_MAX ? 4 : 2),
                 "the index size does not match the vertex count", error) &&
           holds(levels_fit(mesh), "the levels of detail do not cover the indices exactly",
                 error) &&
           holds(clips_fit(bake), "the clips do not cover the frames exactly", error) &&
           holds(is_box(bake->bounds) && is_box(bake->vat_box),
                 "a bounding box has a minimum above its maximum", error) &&
           holds(rig_fits(bake), "the bones and morph targets do not match the mode", error) &&
           holds(animation_fits(bake), "the data textures do not match the frames", error) &&
           holds(pictures_fit(bake), "a picture lies outside the texture layers", error) &&
           holds(!bake->block_textures || blocks_fit(bake),
                 "the pictures do not suit block textures", error) &&
           holds(materials_fit(bake), "a material refers to something that is not in the bake",
                 error) &&
           holds(expressions_fit(bake), "an expression refers to something that is not in the bake",
                 error);
}

static bool are_finite(const void *floats, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(((const float *)floats)[i])) return false;
    }
    return true;
}

static bool numbers_are_finite(const mari_bake *bake)
{
    size_t vertices = (size_t)bake->mesh.vertex_count;
    size_t span_floats = sizeof(mari_bake_span_vertex) / sizeof(float);
    return are_finite(bake->mesh.positions, 3 * vertices) &&
           are_finite(bake->mesh.normals, 3 * vertices) &&
           are_finite(bake->mesh.uvs, 4 * vertices) &&
           are_finite(bake->frames.texels, 4 * (size_t)bake->frames.texel_count) &&
           are_finite(bake->constants.texels, 4 * (size_t)bake->bone_count) &&
           are_finite(bake->spans, (size_t)bake->span_count * vertices * span_floats);
}

static bool indices_fit(const mari_bake_mesh *mesh)
{
    for (int i = 0; i < mesh->index_count; i++) {
        if (mari_bake_index(mesh, i) >= (uint32_t)mesh->vertex_count) return false;
    }
    return true;
}

/* The deltas follow the pivots in the order of the vertices, which also bounds a shader's loop. */
static bool ids_fit(const mari_bake *bake)
{
    int64_t next = bake->bone_count;
    for (int i = 0; i < bake->mesh.vertex_count; i++) {
        mari_bake_ids ids = bake->mesh.ids[i];
        if (ids.vertex != (uint32_t)i || ids.material >= (uint32_t)bake->material_count ||
            ids.first_delta != next || ids.delta_count > (uint32_t)bake->morph_count) {
            return false;
        }
        next += ids.delta_count;
    }
    const mari_bake_delta *deltas = bake->constants.texels;
    for (int i = bake->bone_count; i < bake->constants.texel_count; i++) {
        if (deltas[i].morph >= bake->morph_count) return false;
    }
    return next == bake->constants.texel_count;
}

static bool influences_fit(const mari_bake *bake)
{
    int sets = bake->mesh.influence_sets;
    for (int vertex = 0; sets > 0 && vertex < bake->mesh.vertex_count; vertex++) {
        const mari_bake_influences *own = bake->mesh.influences + (size_t)vertex * (size_t)sets;
        int sum = 0;
        for (int i = 0; i < 4 * sets; i++) {
            int weight = own[i / 4].weights[i % 4];
            bool ends_early = weight == 0 && sum != UINT16_MAX; /* shaders stop at a zero */
            if (own[i / 4].bones[i % 4] >= bake->bone_count || ends_early) return false;
            sum += weight;
        }
        if (sum != UINT16_MAX) return false;
    }
    return true;
}

/* Shaders normalise a mix of two frames, which must not come to zero. */
static bool rotations_fit(const mari_bake *bake, const mari_bake_clip *clip)
{
    for (int frame = 0; frame < clip->frame_count; frame++) {
        const mari_vec4 *now = mari_bake_frame_record(bake, clip->first_frame + frame);
        const mari_vec4 *last = frame ? now - bake->record.size : now;
        for (int i = bake->record.first_bone; i < bake->record.size; i += MARI_BONES_RIGID) {
            mari_quat a = {last[i].x, last[i].y, last[i].z, last[i].w},
                      b = {now[i].x, now[i].y, now[i].z, now[i].w};
            if (!(fabsf(mari_quat_dot(b, b) - 1.0f) < 0.01f) || mari_quat_dot(a, b) < -0.01f)
                return false;
        }
    }
    return true;
}

static bool bones_fit(const mari_bake *bake)
{
    for (int i = 0; bake->bone_encoding == MARI_BONES_RIGID && i < bake->clip_count; i++) {
        if (!rotations_fit(bake, &bake->clips[i])) return false;
    }
    return true;
}

bool mari_bake_check_arrays(const mari_bake *bake, mari_error *error)
{
    return holds(numbers_are_finite(bake), "a data file holds numbers that are not finite",
                 error) &&
           holds(indices_fit(&bake->mesh), "indices.bin refers to a vertex that does not exist",
                 error) &&
           holds(ids_fit(bake), "ids.bin does not match the materials and morph deltas", error) &&
           holds(influences_fit(bake), "influences.bin does not match the bones", error) &&
           holds(bones_fit(bake),
                 "the frames have rotations that are not of unit length, or that change sign "
                 "between frames",
                 error);
}
