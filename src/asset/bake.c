#include "asset/bake.h"

#include "asset/bake_decode.h"
#include "math/geometry.h"
#include <assert.h>
#include <string.h>

const char *const mari_bake_mode_names[] = {"bones", "vat", "geometry", NULL};

mari_bake *mari_bake_begin(const mari_allocator *allocator, size_t budget, mari_error *error)
{
    mari_arena arena = mari_arena_begin(allocator, budget);
    mari_bake *bake = MARI_NEW(&arena, mari_bake, 1);
    if (!bake) {
        mari_arena_explain(&arena, error);
        return NULL;
    }
    *bake = (mari_bake){.arena = arena,
                        .name = "",
                        .credit = "",
                        .position_error = -1.0f,
                        .normal_error = -1.0f,
                        .bone_encoding = MARI_BONES_RIGID};
    return bake;
}

void mari_bake_destroy(mari_bake *bake)
{
    if (bake) mari_arena_release(&bake->arena);
}

bool mari_bake_slot_shows(const mari_bake_material *material, mari_texture_slot slot)
{
    const mari_material *surface = &material->surface;
    if (surface->slots[slot].texture == MARI_NONE) return false;
    bool lit = surface->shading != MARI_SHADING_UNLIT;
    switch (slot) {
    case MARI_SLOT_BASE: return true;
    case MARI_SLOT_NORMAL: return lit;
    case MARI_SLOT_EMISSION:
        return lit && (!mari_color_is_black(surface->emission) ||
                       material->driven[MARI_MATERIAL_EMISSION_COLOR] != MARI_NONE);
    case MARI_SLOT_METALLIC_ROUGHNESS:
    case MARI_SLOT_OCCLUSION: return surface->shading == MARI_SHADING_PBR;
    case MARI_SLOT_OUTLINE_WIDTH: return mari_material_has_outline(surface);
    case MARI_SLOT_UV_MASK: return mari_material_moves_uvs(surface);
    default: return surface->shading == MARI_SHADING_MTOON;
    }
}

void mari_bake_lay_out_record(mari_bake *bake)
{
    mari_bake_record *record = &bake->record;
    record->first_value = MARI_RECORD_FIRST_MORPH + (bake->morph_count + 3) / 4;
    record->first_bone = record->first_value + bake->value_count;
    record->size = record->first_bone + bake->bone_count * (int)bake->bone_encoding;
}

bool mari_bake_texture_plan(mari_bake_texture *texture, size_t texel_count, int channel_size,
                            mari_error *error)
{
    const size_t side = MARI_BAKE_PAGE_SIDE;
    size_t rows = texel_count == 0 ? 1 : (texel_count - 1) / side + 1;
    size_t pages = (rows - 1) / side + 1;
    if (pages > MARI_BAKE_MAX_PAGES) {
        return mari_fail(error, MARI_ERROR_LIMIT,
                         "the animation needs %zu texture pages, but GPUs guarantee only %d", pages,
                         MARI_BAKE_MAX_PAGES);
    }
    /* Pages of equal height waste less than a row each. */
    *texture = (mari_bake_texture){(int)texel_count, channel_size, (int)((rows - 1) / pages + 1),
                                   (int)pages, NULL};
    return true;
}

bool mari_bake_texture_create(mari_bake_texture *texture, mari_arena *arena, size_t texel_count,
                              int channel_size, mari_error *error)
{
    if (!mari_bake_texture_plan(texture, texel_count, channel_size, error)) return false;
    texture->texels = mari_arena_alloc(arena, mari_bake_texture_bytes(texture), 1);
    return mari_arena_check(arena, error);
}

size_t mari_bake_texture_bytes(const mari_bake_texture *texture)
{
    return (size_t)texture->pages * (size_t)texture->rows * MARI_BAKE_PAGE_SIDE * 4 *
           (size_t)texture->channel_size;
}

size_t mari_bake_layer_bytes(int layer_count, int side)
{
    size_t pixels = 0;
    for (size_t level = (size_t)side; level > 0; level /= 2) pixels += level * level;
    return pixels * 4 * (size_t)layer_count;
}

size_t mari_bake_block_bytes(int layer_count, int side)
{
    size_t bytes = 0;
    for (; side > 0; side /= 2) bytes += mari_block_image_bytes(side);
    return bytes * (size_t)layer_count;
}

static size_t used_bytes(const mari_bake_texture *texture)
{
    return (size_t)texture->texel_count * 4 * (size_t)texture->channel_size;
}

mari_bake_info mari_bake_describe(const mari_bake *bake)
{
    const mari_bake_mesh *mesh = &bake->mesh;
    size_t vertices = (size_t)mesh->vertex_count;
    size_t vertex_size = 2 * sizeof(mari_vec3) + sizeof(mari_vec4) + 4 + sizeof(mari_bake_ids) +
                         (size_t)mesh->influence_sets * sizeof(mari_bake_influences);
    return (mari_bake_info){
        .mode = bake->mode,
        .vertex_count = mesh->vertex_count,
        .triangle_count = mari_bake_surface(&mesh->levels[0]).index_count / 3,
        .material_count = bake->material_count,
        .level_count = mesh->level_count,
        .bone_count = bake->bone_count,
        .morph_count = bake->morph_count,
        .expression_count = bake->expression_count,
        .clip_count = bake->clip_count,
        .frame_count = bake->frame_count,
        .mesh_bytes = vertices * vertex_size + (size_t)mesh->index_count * (size_t)mesh->index_size,
        .animation_bytes = used_bytes(&bake->frames) + used_bytes(&bake->vertices) +
                           (size_t)bake->span_count * vertices * sizeof(mari_bake_span_vertex),
        .morph_bytes = used_bytes(&bake->constants),
        .texture_bytes = bake->block_textures
                             ? mari_bake_block_bytes(bake->layer_count, bake->layer_side)
                             : mari_bake_layer_bytes(bake->layer_count, bake->layer_side),
        .position_error = bake->position_error,
        .bounds_min = bake->bounds.low,
        .bounds_max = bake->bounds.high};
}

int mari_bake_find_clip(const mari_bake *bake, const char *name)
{
    for (int i = 0; i < bake->clip_count; i++) {
        if (strcmp(bake->clips[i].name, name) == 0) return i;
    }
    return MARI_NONE;
}

int mari_bake_find_expression(const mari_bake *bake, const char *name)
{
    for (int i = 0; i < bake->expression_count; i++) {
        if (strcmp(bake->expressions[i].name, name) == 0) return i;
    }
    return MARI_NONE;
}

static const mari_bake_clip *clip_of(const mari_bake *bake, int clip)
{
    assert(clip >= 0 && clip < bake->clip_count);
    return &bake->clips[clip];
}

const char *mari_bake_material_name(const mari_bake *bake, int material)
{
    assert(material >= 0 && material < bake->material_count);
    return bake->materials[material].surface.name;
}

const char *mari_bake_clip_name(const mari_bake *bake, int clip)
{
    return clip_of(bake, clip)->name;
}

float mari_bake_clip_duration(const mari_bake *bake, int clip)
{
    return (float)(clip_of(bake, clip)->frame_count - 1) / clip_of(bake, clip)->frame_rate;
}

static mari_transform travel_at(const mari_bake *bake, mari_bake_cursor cursor)
{
    return mari_bake_ground_transform(mari_bake_record_at(bake, cursor, MARI_RECORD_TRAVEL));
}

mari_transform mari_bake_clip_travel(const mari_bake *bake, int clip, float time)
{
    const mari_bake_clip *played = clip_of(bake, clip);
    mari_transform travel = travel_at(bake, mari_bake_seek(played, time));
    int intervals = played->frame_count - 1;
    if (!played->loops || intervals == 0) return travel;

    int first = played->first_frame, last = first + intervals;
    mari_transform cycle = mari_transform_mul(
        travel_at(bake, (mari_bake_cursor){last, last, 0.0f}),
        mari_transform_inverse(travel_at(bake, (mari_bake_cursor){first, first, 0.0f})));
    float turns = floorf(time * played->frame_rate / (float)intervals);
    if (turns < 0.0f) cycle = mari_transform_inverse(cycle);
    for (int left = (int)mari_clamp(fabsf(turns), 0.0f, 1e9f); left > 0; left /= 2) {
        if (left % 2) travel = mari_transform_mul(cycle, travel);
        cycle = mari_transform_mul(cycle, cycle);
        cycle.rotation = mari_quat_normalize(cycle.rotation);
    }
    return travel;
}
