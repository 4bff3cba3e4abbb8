/* Rounding a bake's floats to grids, and measuring what that did. */
#include "asset/bake_decode.h"
#include "asset/precision.h"
#include "formats/bake/compressed.h"
#include "support/threads.h"

/* A bone turns about its own pivot, and its error does not pass on to its children. */
static const float rotation_grid = 1.0f / 8192.0f;
static const float normal_grid = 1.0f / 128.0f, weight_grid = 1.0f / 4096.0f;

/* Of the clip that travels least, which comes nearest to the model's own. */
static float model_size(const mari_bake *bake)
{
    float size = FLT_MAX;
    for (const mari_bake_clip *clip = bake->clips; clip < bake->clips + bake->clip_count; clip++)
        size = mari_min(size, mari_longest_side(clip->bounds.low, clip->bounds.high));
    return size;
}

static mari_vec4 *bone_at(const mari_bake *bake, int frame, int bone)
{
    return mari_bake_frame_record(bake, frame) + bake->record.first_bone +
           bone * (int)bake->bone_encoding;
}

/* The most by which the bone enlarges its vertices, on any frame. */
static float most_scale(const mari_bake *bake, int bone)
{
    float scale = FLT_MIN;
    for (int frame = 0; frame < bake->frame_count; frame++) {
        const mari_vec4 *texels = bone_at(bake, frame, bone);
        if (bake->bone_encoding == MARI_BONES_RIGID) scale = mari_max(scale, texels[1].w);
        for (int row = 0; bake->bone_encoding == MARI_BONES_MATRIX && row < 3; row++) {
            mari_vec3 axis = {texels[row].x, texels[row].y, texels[row].z};
            scale = mari_max(scale, mari_vec3_length(axis));
        }
    }
    return scale;
}

static void round_bone(mari_vec4 *texels, mari_bone_encoding encoding, float size, float scale)
{
    float place_grid = mari_position_grid(size), scale_grid = mari_position_grid(scale);
    if (encoding == MARI_BONES_RIGID) {
        mari_round_to_grid(&texels[0], 4, rotation_grid);
        mari_round_to_grid(&texels[1], 3, place_grid);
        mari_round_to_grid(&texels[1].w, 1, scale_grid);
        return;
    }
    for (int row = 0; row < 3; row++) {
        mari_round_to_grid(&texels[row], 3, scale_grid);
        mari_round_to_grid(&texels[row].w, 1, place_grid);
    }
}

/* The root, the travel and material values stay exact. */
static void round_records(const mari_bake *bake, const float *scales, float size)
{
    size_t weight_count = 4 * (size_t)(bake->record.first_value - MARI_RECORD_FIRST_MORPH);
    for (int frame = 0; frame < bake->frame_count; frame++) {
        mari_round_to_grid(mari_bake_frame_record(bake, frame) + MARI_RECORD_FIRST_MORPH,
                           weight_count, weight_grid);
        for (int bone = 0; bone < bake->bone_count; bone++)
            round_bone(bone_at(bake, frame, bone), bake->bone_encoding, size, scales[bone]);
    }
}

static void round_vertices(const mari_bake *bake, const float *scales, float size)
{
    const mari_bake_mesh *mesh = &bake->mesh;
    mari_round_to_grid(mesh->normals, 3 * (size_t)mesh->vertex_count, normal_grid);
    for (int i = 0; i < mesh->vertex_count; i++) {
        int sets = mesh->influence_sets;
        float scale = sets ? scales[mesh->influences[i * sets].bones[0]] : 1.0f;
        mari_round_to_grid(&mesh->positions[i], 3, mari_position_grid(size / scale));
        const mari_bake_material *material = &bake->materials[mesh->ids[i].material];
        mari_vec2 repeats = material->surface.slots[MARI_SLOT_BASE].scale;
        mari_round_to_grid(&mesh->uvs[i].z, 2, mari_uv_grid(repeats));
        repeats = (mari_vec2){repeats.x * material->uv_scale.x, repeats.y * material->uv_scale.y};
        mari_round_to_grid(&mesh->uvs[i], 2, mari_uv_grid(repeats));
    }
}

typedef struct comparison {
    const mari_bake *bakes[2];
    mari_vec3 *memory; /* for each worker: the positions and the normals of both */
    float *worst;      /* for each worker */
} comparison;

static void compare_frame(void *context, int frame, int worker)
{
    const comparison *both = context;
    size_t count = (size_t)both->bakes[0]->mesh.vertex_count;
    mari_vec3 *own = both->memory + 4 * count * (size_t)worker;
    mari_bake_playback playback = {.now = {frame, frame, 0.0f}};
    for (size_t i = 0; i < 2; i++)
        mari_bake_decode(own + i * count, own + (2 + i) * count, both->bakes[i], &playback);
    float worst = both->worst[worker];
    for (size_t i = 0; i < count; i++)
        worst = mari_max(worst, mari_vec3_distance(own[i], own[count + i]));
    both->worst[worker] = worst;
}

static void measure(mari_shrink_report *report, mari_arena *arena, const mari_bake *bake,
                    const mari_bake *rounded, mari_threads threads)
{
    size_t count = (size_t)bake->mesh.vertex_count;
    mari_workers workers = mari_workers_begin(threads);
    comparison both = {
        {bake, rounded},
        mari_arena_alloc(arena, (size_t)workers.count, 4 * count * sizeof(mari_vec3)),
        MARI_NEW(arena, float, workers.count)};
    if (both.memory && both.worst) {
        mari_workers_for(&workers, bake->frame_count, compare_frame, &both);
        for (int i = 0; i < workers.count; i++)
            report->position_error = mari_max(report->position_error, both.worst[i]);
    }
    mari_workers_end(&workers);
    for (size_t i = 0; i < count; i++) {
        float angle = mari_small_angle(bake->mesh.normals[i], rounded->mesh.normals[i]);
        report->normal_error = mari_max(report->normal_error, angle);
    }
}

const mari_bake *mari_bake_round(mari_shrink_report *report, mari_arena *arena,
                                 const mari_bake *bake, mari_threads threads, mari_error *error)
{
    mari_bake copy = *bake;
    int count = bake->mesh.vertex_count;
    copy.mesh.positions = MARI_COPY(arena, mari_vec3, bake->mesh.positions, count);
    copy.mesh.normals = MARI_COPY(arena, mari_vec3, bake->mesh.normals, count);
    copy.mesh.uvs = MARI_COPY(arena, mari_vec4, bake->mesh.uvs, count);
    copy.frames.texels =
        mari_arena_copy(arena, bake->frames.texels, mari_bake_texture_bytes(&bake->frames), 1);
    float *scales = MARI_NEW(arena, float, bake->bone_count);
    if (!mari_arena_check(arena, error)) return NULL;
    for (int bone = 0; bone < bake->bone_count; bone++) scales[bone] = most_scale(bake, bone);
    round_records(&copy, scales, model_size(bake));
    round_vertices(&copy, scales, model_size(bake));
    /* The vertex frames of `vat` are whole numbers already, and nothing else moves a vertex. */
    if (bake->mode == MARI_BAKE_BONES) measure(report, arena, bake, &copy, threads);
    if (copy.position_error >= 0.0f) copy.position_error += report->position_error;
    const mari_bake *rounded = MARI_COPY(arena, mari_bake, &copy, 1);
    return mari_arena_check(arena, error) ? rounded : NULL;
}
