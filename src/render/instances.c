#include "math/geometry.h"
#include "render/model.h"
#include <string.h>

/* The shader gets an instance's number as a float. */
static const int most_instances = 1 << 24;

mari_instance mari_instance_defaults(void)
{
    return (mari_instance){.rotation = mari_quat_identity(),
                           .scale = 1.0f,
                           .tint = {1.0f, 1.0f, 1.0f},
                           .clip = {.speed = 1.0f},
                           .previous = {.speed = 1.0f}};
}

static bool fades(const mari_bake *bake, const mari_instance *instance)
{
    return instance->fade_seconds > 0.0f && bake->mode != MARI_BAKE_GEOMETRY &&
           bake->clip_count > 0;
}

static bool check_clip(const mari_bake *bake, const mari_instance_clip *clip, mari_error *error)
{
    if (clip->index < 0 || clip->index >= bake->clip_count) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "it plays clip %d, but the bake has only %d clips", clip->index,
                         bake->clip_count);
    }
    if (isfinite(clip->phase) && isfinite(clip->speed)) return true;
    return mari_fail(error, MARI_ERROR_INVALID, "its phase or speed is not a number");
}

static bool check_instance(const mari_bake *bake, const mari_instance *instance, mari_error *error)
{
    if (!(instance->scale > 0.0f))
        return mari_fail(error, MARI_ERROR_INVALID, "its scale must be above 0");
    if (bake->clip_count == 0) {
        if (!bake->bone_binds)
            return mari_fail(error, MARI_ERROR_INVALID,
                             "a live character needs a bake that was made in memory from its "
                             "avatar, not one that was read from files");
        return instance->palette ||
               mari_fail(error, MARI_ERROR_INVALID, "the bake has no clips, so it needs a palette");
    }
    if (instance->palette)
        return mari_fail(error, MARI_ERROR_INVALID, "a palette needs a bake with no clips");
    return check_clip(bake, &instance->clip, error) &&
           (!fades(bake, instance) || check_clip(bake, &instance->previous, error));
}

static bool reserve(mari_render_model *model, int count, mari_error *error)
{
    if (count <= model->capacity) return true;
    mari_arena *arena = &model->instance_arena;
    int block_count = count / MARI_SPHERES_A_BLOCK * 5 / 4 + 1; /* with room to grow */
    int capacity = block_count * MARI_SPHERES_A_BLOCK;
    int group_count = mari_model_group_count(model);
    mari_arena_release(arena);
    *arena = mari_arena_begin(NULL, SIZE_MAX);
    model->records = model->faces = (mari_bake_texture){0};
    model->instances = MARI_NEW(arena, mari_gpu_instance, capacity);
    model->spheres = MARI_NEW(arena, mari_sphere_block, block_count);
    model->selection = (mari_selection){
        .keys = MARI_NEW(arena, int, capacity),
        .allowed_errors = MARI_NEW(arena, float, capacity),
        .starts = MARI_NEW(arena, int, group_count + 1),
        .moments = MARI_NEW(arena, mari_bake_cursor, model->bake->span_count ? capacity : 0),
        .batches = MARI_NEW(arena, mari_batch, group_count)};
    model->impostors.choices = MARI_NEW(arena, mari_impostor_choice, capacity);
    model->capacity = arena->failure == MARI_OK ? capacity : 0;
    return mari_arena_check(arena, error);
}

static mari_vec4 pack_clip(const mari_bake *bake, const mari_instance_clip *played)
{
    const mari_bake_clip *clip = &bake->clips[played->index];
    return (mari_vec4){(float)clip->first_frame, (float)(clip->frame_count - 1), clip->frame_rate,
                       clip->loops || played->repeats};
}

/* A live character's expressions are in its own record. */
static bool has_face(const mari_bake *bake, const mari_instance *instance)
{
    return instance->material_colors ||
           (bake->clip_count > 0 && instance->expressions && bake->expression_count > 0);
}

static mari_gpu_instance pack_instance(const mari_bake *bake, const mari_instance *instance,
                                       int index)
{
    bool live = bake->clip_count == 0;
    mari_gpu_instance packed = {
        .place = mari_vec4_make(instance->position, instance->scale),
        .rotation = mari_quat_normalize(instance->rotation),
        .tint = mari_vec4_make(instance->tint, mari_clamp(instance->effect_progress, 0.0f, 1.0f)),
        .clip = {(float)index, 0.0f, 0.0f, 0.0f}, /* a live character's record, held still */
        .clock = {.face = -1.0f}};
    if (live) return packed;

    packed.clip = packed.previous = pack_clip(bake, &instance->clip);
    packed.clock.phase = instance->clip.phase;
    packed.clock.speed = instance->clip.speed;
    packed.clock.clip = (float)instance->clip.index;
    if (fades(bake, instance)) {
        packed.previous = pack_clip(bake, &instance->previous);
        packed.fade.phase = instance->previous.phase;
        packed.fade.speed = instance->previous.speed;
        packed.fade.end = instance->fade_start + instance->fade_seconds;
        packed.fade.rate = 1.0f / instance->fade_seconds;
    }
    return packed;
}

static mari_box live_box(const mari_render_model *model, const mari_mat34 *palette)
{
    mari_box box = MARI_BOX_EMPTY;
    for (int bone = 0; bone < model->bake->bone_count; bone++) {
        mari_vec4 sphere = model->bone_spheres[bone];
        if (sphere.w < 0.0f) continue;
        const mari_mat34 *matrix = &palette[model->bake->bone_binds[bone]];
        float reach[3];
        for (int axis = 0; axis < 3; axis++) {
            const float *row = matrix->m[axis];
            reach[axis] = sphere.w * mari_vec3_length(mari_vec3_make(row[0], row[1], row[2]));
        }
        mari_vec3 centre = mari_mat34_point(*matrix, mari_vec4_xyz(sphere));
        mari_vec3 half = {reach[0], reach[1], reach[2]};
        box = mari_box_join(box,
                            (mari_box){mari_vec3_sub(centre, half), mari_vec3_add(centre, half)});
    }
    return box;
}

static void bound_instance(mari_render_model *model, const mari_instance *instance, int index)
{
    static const float outline_room = 1.03f, effect_room = 3.0f;
    const mari_bake *bake = model->bake;
    mari_box box = instance->palette ? live_box(model, instance->palette)
                                     : bake->clips[instance->clip.index].bounds;
    if (fades(bake, instance))
        box = mari_box_join(box, bake->clips[instance->previous.index].bounds);
    mari_vec3 centre =
        mari_quat_rotate(model->instances[index].rotation, mari_vec3_lerp(box.low, box.high, 0.5f));
    float room = instance->effect_progress > 0.0f ? effect_room : outline_room;
    centre = mari_vec3_add_scaled(instance->position, centre, instance->scale);
    mari_sphere_block *block = &model->spheres[index / MARI_SPHERES_A_BLOCK];
    int lane = index % MARI_SPHERES_A_BLOCK;
    block->x[lane] = centre.x, block->y[lane] = centre.y, block->z[lane] = centre.z;
    block->radius[lane] = 0.5f * mari_vec3_distance(box.low, box.high) * instance->scale * room;
    block->coarseness[lane] = instance->full_detail ? 0.0f : 1.0f / instance->scale;
}

/* An impostor shows one clip, and the materials' values as that clip has them. */
static void describe_for_impostors(mari_render_model *model, const mari_instance *instance,
                                   int index)
{
    const mari_gpu_instance *packed = &model->instances[index];
    mari_sphere_block *block = &model->spheres[index / MARI_SPHERES_A_BLOCK];
    int lane = index % MARI_SPHERES_A_BLOCK;
    block->rotation[0][lane] = packed->rotation.x, block->rotation[1][lane] = packed->rotation.y;
    block->rotation[2][lane] = packed->rotation.z, block->rotation[3][lane] = packed->rotation.w;
    block->clip[lane] = (int32_t)packed->clock.clip;
    block->mesh_until[lane] = packed->fade.rate > 0.0f ? packed->fade.end : -INFINITY;
    model->last_fade_end = mari_max(model->last_fade_end, block->mesh_until[lane]);
    if (instance->expressions && model->bake->value_count > 0) block->mesh_until[lane] = INFINITY;
}

static void upload(mari_render_model *model, int texture, const mari_bake_texture *pages)
{
    GLint active = mari_gl_integer(GL_ACTIVE_TEXTURE);
    mari_model_upload_pages(model, texture, pages);
    glActiveTexture((GLenum)active);
}

/* A live character has a whole record. */
static bool upload_records(mari_render_model *model, const mari_instance *instances, int count,
                           mari_error *error)
{
    const mari_bake *bake = model->bake;
    size_t size = (size_t)bake->record.size;
    if (!model->records.texels &&
        !mari_bake_texture_create(&model->records, &model->instance_arena,
                                  (size_t)model->capacity * size, sizeof(float), error))
        return false;

    for (int i = 0; i < count; i++) {
        mari_vec4 *record = (mari_vec4 *)model->records.texels + (size_t)i * size;
        memset(record, 0, (size_t)bake->record.first_bone * sizeof *record);
        if (instances[i].expressions)
            mari_bake_write_expressions(record, bake, instances[i].expressions);
        if (instances[i].morphs) mari_bake_write_morphs(record, bake, instances[i].morphs);
        mari_bake_write_bones(record, bake, instances[i].palette);
    }
    upload(model, MARI_TEXTURE_FRAMES, &model->records);
    return true;
}

/* A face is the head of a record. Colours for materials follow it, as mari_material_color in
 * decode_common.glsl reads them, and take up whole heads. */
static bool upload_faces(mari_render_model *model, const mari_instance *instances, int count,
                         mari_error *error)
{
    const mari_bake *bake = model->bake;
    size_t size = (size_t)bake->record.first_bone, materials = (size_t)bake->material_count;
    size_t heads_each = 1;
    for (int i = 0; i < count; i++) {
        if (instances[i].material_colors) heads_each = 1 + (materials + size - 1) / size;
    }
    if ((size_t)count * heads_each > (size_t)most_instances)
        return mari_fail(
            error, MARI_ERROR_LIMIT,
            "with a colour for each material, this model can have at most %zu instances",
            (size_t)most_instances / heads_each);
    size_t texel_count = (size_t)model->capacity * heads_each * size;
    if (!model->faces.texels || (size_t)model->faces.texel_count < texel_count) {
        model->faces = (mari_bake_texture){0};
        if (!mari_bake_texture_create(&model->faces, &model->instance_arena, texel_count,
                                      sizeof(float), error))
            return false;
    }

    for (int i = 0; i < count; i++) {
        const mari_instance *instance = &instances[i];
        if (!has_face(bake, instance)) continue;
        size_t face = (size_t)i * heads_each;
        model->instances[i].clock.face = (float)face;
        mari_vec4 *head = (mari_vec4 *)model->faces.texels + face * size;
        memset(head, 0, size * sizeof *head);
        if (instance->expressions && !mari_model_is_live(model))
            mari_bake_write_expressions(head, bake, instance->expressions);
        if (!instance->material_colors) continue;
        head->x = 1.0f;
        memcpy(head + size, instance->material_colors, materials * sizeof *head);
    }
    upload(model, MARI_TEXTURE_FACES, &model->faces);
    return true;
}

bool mari_render_model_set_instances(mari_render_model *model, const mari_instance *instances,
                                     int count, mari_error *error)
{
    if (count > most_instances)
        return mari_fail(error, MARI_ERROR_LIMIT, "a model can have at most %d instances",
                         most_instances);
    for (int i = 0; i < count; i++) {
        if (check_instance(model->bake, &instances[i], error)) continue;
        mari_error_prefix(error, "instance %d", i);
        return false;
    }
    model->instance_count = 0;
    model->selection.valid = model->fades = model->has_faces = model->any_effect = false;
    model->last_fade_end = -INFINITY;
    if (count <= 0) return true;
    if (!reserve(model, count, error)) return false;

    for (int i = 0; i < count; i++) {
        mari_gpu_instance *packed = &model->instances[i];
        *packed = pack_instance(model->bake, &instances[i], i);
        bound_instance(model, &instances[i], i);
        describe_for_impostors(model, &instances[i], i);
        model->fades |= packed->fade.rate > 0.0f;
        model->has_faces |= has_face(model->bake, &instances[i]);
        model->any_effect |= packed->tint.w > 0.0f;
    }
    if (mari_model_is_live(model) && !upload_records(model, instances, count, error)) return false;
    if (model->has_faces && !upload_faces(model, instances, count, error)) return false;
    model->instance_count = count;
    return true;
}
