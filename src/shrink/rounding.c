/* Meshes rounded to values that pack well. Writers then store them with no further loss. */
#include "asset/precision.h"
#include "shrink/stages.h"

/* Linear colours need more than a byte, or dark ones would show bands. */
static const float color_grid = 1.0f / 4096.0f, normal_delta_grid = 1.0f / 128.0f;

enum { most_influences = 8 };

/* A copy of `count` items of `size` bytes, all floats, on the grid. NULL stays NULL. */
static void *on_grid(mari_arena *arena, const void *items, int count, size_t size, float grid)
{
    void *copy = items ? mari_arena_copy(arena, items, (size_t)count, size) : NULL;
    if (copy) mari_round_to_grid(copy, (size_t)count * size / sizeof(float), grid);
    return copy;
}

static void *in_steps(mari_arena *arena, const void *items, int count, size_t size, int steps)
{
    float *copy = items ? mari_arena_copy(arena, items, (size_t)count, size) : NULL;
    for (size_t i = 0; copy && i < (size_t)count * size / sizeof(float); i++)
        copy[i] = (float)lrintf(copy[i] * (float)steps) / (float)steps;
    return copy;
}

/* By the largest remainders, which keeps both their sum and their order. */
static void round_weights(float *weights, int count, int steps)
{
    int whole[most_influences], left = steps;
    float remainders[most_influences];
    for (int i = 0; i < count; i++) {
        whole[i] = (int)(weights[i] * (float)steps);
        remainders[i] = weights[i] * (float)steps - (float)whole[i];
        left -= whole[i];
    }
    for (; count > 0 && left > 0; left--) {
        int best = 0;
        for (int i = 1; i < count; i++)
            if (remainders[i] > remainders[best]) best = i;
        whole[best]++;
        remainders[best] -= 1.0f;
    }
    for (int i = 0; i < count; i++) weights[i] = (float)whole[i] / (float)steps;
}

static void round_uvs(mari_mesh *mesh, mari_arena *arena, const mari_material *materials, int set)
{
    if (!mesh->uvs[set]) return;
    mari_vec2 *uvs = mesh->uvs[set] =
        MARI_COPY(arena, mari_vec2, mesh->uvs[set], mesh->vertex_count);
    for (int p = 0; uvs && p < mesh->part_count; p++) {
        const mari_mesh_part *part = &mesh->parts[p];
        const mari_texture_use *slots = materials[part->material].slots;
        float grid = mari_uv_grid((mari_vec2){1.0f, 1.0f});
        for (int slot = 0; slot < MARI_SLOT_COUNT; slot++) {
            if (slots[slot].texture != MARI_NONE && slots[slot].uv_set == set)
                grid = mari_min(grid, mari_uv_grid(slots[slot].scale));
        }
        mari_round_to_grid(uvs + part->first_vertex, 2 * (size_t)part->vertex_count, grid);
    }
}

/* How many metres a unit of the mesh spans at rest, along the axis where that is most. */
static float mesh_scale(const mari_avatar *avatar, const mari_mesh *mesh)
{
    mari_mat34 model_from_mesh = mari_avatar_model_from_mesh(avatar, mesh);
    float scale = 0.0f;
    for (int axis = 0; axis < 3; axis++)
        scale = mari_max(scale, mari_vec3_length(mari_mat34_column(model_from_mesh, axis)));
    return scale;
}

static float longest_side(const mari_vec3 *points, int count)
{
    mari_box box = mari_box_around(points, count);
    return mari_longest_side(box.low, box.high);
}

/* Meshes in one space get one grid, so that their seams stay closed. One that rests shrunk to
 * nothing, until a clip shows it, goes by its own size. */
static float position_grid(const mari_avatar *avatar, const mari_mesh *mesh, float model_size)
{
    const float least_share = 1e-3f;
    float scale = mesh_scale(avatar, mesh), own = longest_side(mesh->positions, mesh->vertex_count);
    return mari_position_grid(own * scale > least_share * model_size ? model_size / scale : own);
}

static void round_mesh(mari_mesh *mesh, const mari_shrinker *shrinker, float model_size)
{
    mari_arena *arena = shrinker->arena;
    const mari_shrink_plan *plan = shrinker->plan;
    int count = mesh->vertex_count, influences = mesh->influence_count;
    if (count == 0) return;
    float grid = position_grid(shrinker->avatar, mesh, model_size);
    mesh->positions = on_grid(arena, mesh->positions, count, sizeof(mari_vec3), grid);
    mesh->normals = in_steps(arena, mesh->normals, count, sizeof(mari_vec3), plan->normal_steps);
    mesh->tangents = in_steps(arena, mesh->tangents, count, sizeof(mari_vec4), plan->normal_steps);
    mesh->colors = on_grid(arena, mesh->colors, count, sizeof(mari_vec4), color_grid);
    for (int set = 0; set < MARI_COUNT_OF(mesh->uvs); set++)
        round_uvs(mesh, arena, shrinker->avatar->materials, set);
    mesh->weights = MARI_COPY(arena, float, mesh->weights, (size_t)count *(size_t)influences);
    for (int i = 0; mesh->weights && i < count; i++)
        round_weights(mesh->weights + i * influences, influences, plan->weight_steps);

    mesh->morphs = MARI_COPY(arena, mari_morph_target, mesh->morphs, mesh->morph_count);
    for (int i = 0; mesh->morphs && i < mesh->morph_count; i++) {
        mari_morph_target *morph = &mesh->morphs[i];
        morph->position_deltas =
            on_grid(arena, morph->position_deltas, morph->delta_count, sizeof(mari_vec3), grid);
        morph->normal_deltas = on_grid(arena, morph->normal_deltas, morph->delta_count,
                                       sizeof(mari_vec3), normal_delta_grid);
    }
}

bool mari_shrink_round_meshes(mari_shrinker *shrinker)
{
    mari_avatar *avatar = shrinker->avatar;
    if (avatar->vertex_count == 0) return true;
    const mari_vec3 *rest = mari_avatar_rest_positions(shrinker->arena, avatar);
    float size = rest ? longest_side(rest, avatar->vertex_count) : 0.0f;
    for (int i = 0; rest && i < avatar->mesh_count; i++)
        round_mesh(&avatar->meshes[i], shrinker, size);
    return mari_arena_check(shrinker->arena, shrinker->error);
}
