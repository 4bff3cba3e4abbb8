/* Merging a prop into an avatar, as one more joint with rigid meshes. */
#include "retarget/compose/prop.h"

#include "body/t_pose.h"
#include "retarget/map/mapping.h"
#include <marionette/compose.h>
#include <string.h>

/* Metres from an adult's shoulder to the wrist. */
static const float adult_arm = 0.55f;

/* The knuckles' distance from the wrist, as a share of the arm, for a hand with no fingers. */
static const float usual_palm = 0.16f;

/* The middle of a fist is this share of the way to the knuckles, and this share of it below. */
static const float grip_along = 0.92f, grip_below = 0.3f;

static float arm_length(const mari_figure *figure)
{
    return mari_figure_limb_length(figure, mari_arm_bones(MARI_RIGHT));
}

mari_transform mari_prop_socket(const mari_figure *figure, mari_bone bone)
{
    mari_transform socket = mari_transform_identity();
    if (mari_bone_on_left(bone) != MARI_BONE_LEFT_HAND) return socket;
    int side = mari_bone_side(bone);
    float outwards = mari_side_sign(side);
    mari_vec3 palm = {outwards * usual_palm * arm_length(figure), 0.0f, 0.0f};
    for (int finger = MARI_INDEX_FINGER; finger <= MARI_MIDDLE_FINGER; finger++) {
        mari_bone knuckle = mari_finger_bone(side, finger, 0);
        if (mari_figure_has(figure, knuckle))
            palm = mari_vec3_sub(figure->t_at[knuckle], figure->t_at[bone]);
    }
    socket.translation = mari_vec3_add_scaled(mari_vec3_scale(palm, grip_along), MARI_AXIS_Y,
                                              -grip_below * mari_vec3_length(palm));
    socket.rotation =
        mari_quat_mul(mari_quat_from_axis_angle(MARI_AXIS_X, 0.5f * MARI_PI),
                      mari_quat_from_axis_angle(MARI_AXIS_Y, outwards * 0.5f * MARI_PI));
    return socket;
}

mari_avatar mari_avatar_bare(const mari_avatar *avatar)
{
    mari_avatar bare = *avatar;
    bare.mesh_count -= avatar->prop_mesh_count;
    bare.prop_mesh_count = 0;
    if (avatar->prop_mesh_count) bare.vertex_count = avatar->meshes[bare.mesh_count].first_vertex;
    return bare;
}

/* ---- The joint ---- */

static mari_transform find_rest(const mari_avatar *avatar, const mari_figure *figure,
                                const mari_prop *prop, mari_arena *scratch)
{
    const mari_skeleton *skeleton = avatar->skeleton;
    mari_transform *local = MARI_NEW(scratch, mari_transform, skeleton->joint_count);
    mari_mat34 *model = MARI_NEW(scratch, mari_mat34, skeleton->joint_count);
    if (!local || !model) return mari_transform_identity();
    mari_avatar_t_pose(local, model, avatar);
    mari_skeleton_to_model(model, skeleton, local);
    mari_mat34 bone = model[figure->map.joints[prop->bone]];
    float size = prop->proportional ? arm_length(figure) / adult_arm : 1.0f,
          scale = size * prop->scale;
    mari_transform in_t_pose =
        mari_transform_mul(mari_prop_socket(figure, prop->bone),
                           (mari_transform){mari_vec3_scale(prop->offset, size),
                                            mari_quat_from_rotation_vector(prop->turn),
                                            {scale, scale, scale}});
    in_t_pose.translation = mari_vec3_add(in_t_pose.translation, mari_mat34_translation(bone));
    return mari_transform_from_mat34(
        mari_mat34_mul(mari_mat34_inverse(bone), mari_mat34_from_transform(in_t_pose)));
}

/* A copy of `count` items, with zeroed room for `more`. */
static void *extended(mari_arena *arena, const void *items, int count, int more, size_t size)
{
    void *copy = mari_arena_alloc(arena, (size_t)count + (size_t)more, size);
    if (copy && count) memcpy(copy, items, (size_t)count * size);
    return copy;
}

static mari_skeleton *extend_skeleton(const mari_avatar *avatar, const mari_figure *figure,
                                      const mari_prop *prop, mari_arena *scratch, mari_error *error)
{
    const mari_skeleton *old = avatar->skeleton;
    int count = old->joint_count, *parents = extended(scratch, old->parents, count, 1, sizeof(int));
    mari_transform *rest = extended(scratch, old->rest, count, 1, sizeof *rest);
    const char **names =
        (const char **)extended(scratch, (const void *)old->names, count, 1, sizeof(const char *));
    mari_transform own = find_rest(avatar, figure, prop, scratch);
    if (!mari_arena_check(scratch, error)) return NULL;
    parents[count] = figure->map.joints[prop->bone];
    rest[count] = own;
    names[count] = prop->name;
    return mari_skeleton_create(&(mari_skeleton_desc){count + 1, parents, rest, names},
                                &avatar->arena.allocator, error);
}

/* ---- Meshes and materials. `grown` has the avatar's counts until all is copied. ---- */

static void *copy_if_any(mari_arena *arena, const void *items, int count, size_t size)
{
    return items ? extended(arena, items, count, 0, size) : NULL;
}

static void place_vertices(mari_mesh *mesh, const mari_mesh *from, const mari_mat34 *palette,
                           bool mirrored)
{
    for (int v = 0; v < mesh->vertex_count; v++) {
        mari_mat34 skin = mari_mesh_skin_matrix(from, v, palette);
        mari_vec3 n = from->normals[v];
        mesh->positions[v] = mari_mat34_point(skin, from->positions[v]);
        mesh->normals[v] = mari_vec3_normalize(mari_mat34_normal(skin, n), n);
        if (!mesh->tangents) continue;
        mari_vec4 t = from->tangents[v];
        mari_vec3 along =
            mari_vec3_normalize(mari_mat34_vector(skin, (mari_vec3){t.x, t.y, t.z}), MARI_AXIS_X);
        mesh->tangents[v] = (mari_vec4){along.x, along.y, along.z, mirrored ? -t.w : t.w};
    }
}

static void copy_mesh(mari_mesh *mesh, mari_avatar *grown, const mari_avatar *model,
                      const mari_mesh *from, const mari_mat34 *palette)
{
    enum { influences = 4 };
    mari_arena *arena = &grown->arena;
    int count = from->vertex_count, joint = grown->skeleton->joint_count - 1;
    *mesh =
        (mari_mesh){.name = mari_arena_string(arena, grown->skeleton->names[joint]),
                    .joint = joint,
                    .skin = MARI_NONE,
                    .view = MARI_VIEW_BOTH,
                    .vertex_count = count,
                    .positions = MARI_NEW(arena, mari_vec3, count),
                    .normals = MARI_NEW(arena, mari_vec3, count),
                    .tangents = copy_if_any(arena, from->tangents, count, sizeof(mari_vec4)),
                    .uvs = {copy_if_any(arena, from->uvs[0], count, sizeof(mari_vec2)),
                            copy_if_any(arena, from->uvs[1], count, sizeof(mari_vec2))},
                    .colors = copy_if_any(arena, from->colors, count, sizeof(mari_vec4)),
                    .influence_count = influences,
                    .binds = mari_arena_alloc(arena, (size_t)count, influences * sizeof(uint16_t)),
                    .weights = mari_arena_alloc(arena, (size_t)count, influences * sizeof(float)),
                    .index_count = from->index_count,
                    .indices = MARI_NEW(arena, uint32_t, from->index_count),
                    .part_count = from->part_count,
                    .parts = MARI_COPY(arena, mari_mesh_part, from->parts, from->part_count),
                    .morphs = MARI_NEW(arena, mari_morph_target, 0)};
    if (arena->failure) return;
    bool mirrored = mari_avatar_mirrors_mesh(model, from);
    place_vertices(mesh, from, palette, mirrored);
    for (size_t k = 0; k < (size_t)count * influences; k++) {
        mesh->binds[k] = (uint16_t)grown->bind_count;
        mesh->weights[k] = k % influences == 0 ? 1.0f : 0.0f;
    }
    for (int i = 0; i < mesh->index_count; i++)
        mesh->indices[i] = from->indices[mari_triangle_corner(i, mirrored)];
    for (int i = 0; i < mesh->part_count; i++) mesh->parts[i].material += grown->material_count;
}

static void copy_looks(mari_avatar *grown, const mari_avatar *model)
{
    mari_arena *arena = &grown->arena;
    for (int i = 0; i < model->image_count; i++) {
        mari_image image = model->images[i];
        if (image.name) image.name = mari_arena_string(arena, image.name);
        image.file.data = extended(arena, image.file.data, 1, 0, image.file.size);
        grown->images[grown->image_count + i] = image;
    }
    for (int i = 0; i < model->texture_count; i++) {
        mari_texture texture = model->textures[i];
        texture.image += grown->image_count;
        grown->textures[grown->texture_count + i] = texture;
    }
    for (int i = 0; i < model->material_count; i++) {
        mari_material material = model->materials[i];
        material.name = mari_arena_string(arena, material.name);
        for (int slot = 0; slot < MARI_SLOT_COUNT; slot++) {
            if (material.slots[slot].texture != MARI_NONE)
                material.slots[slot].texture += grown->texture_count;
        }
        grown->materials[grown->material_count + i] = material;
    }
}

#define EXTEND(array, count, more)                                                                 \
    (grown->array = extended(&grown->arena, grown->array, grown->count, more, sizeof *grown->array))

static bool copy_model(mari_avatar *grown, const mari_avatar *model, const mari_mat34 *palette)
{
    if (!EXTEND(meshes, mesh_count, model->mesh_count) || !EXTEND(binds, bind_count, 1) ||
        !EXTEND(materials, material_count, model->material_count) ||
        !EXTEND(textures, texture_count, model->texture_count) ||
        !EXTEND(images, image_count, model->image_count))
        return false;
    copy_looks(grown, model);
    for (int i = 0; i < model->mesh_count; i++)
        copy_mesh(&grown->meshes[grown->mesh_count + i], grown, model, &model->meshes[i], palette);
    grown->binds[grown->bind_count++] = (mari_bind){
        grown->skeleton->joint_count - 1, mari_mat34_from_transform(mari_transform_identity())};
    grown->mesh_count += model->mesh_count;
    grown->prop_mesh_count += model->mesh_count;
    grown->material_count += model->material_count;
    grown->texture_count += model->texture_count;
    grown->image_count += model->image_count;
    mari_avatar_count_meshes(grown);
    return !grown->arena.failure;
}

static bool check_prop(const mari_avatar *avatar, const mari_avatar *model, const mari_prop *prop,
                       mari_error *error)
{
    if (!model->vertex_count)
        return mari_fail(error, MARI_ERROR_INVALID,
                         "this file has no mesh, so it cannot be a prop");
    if (!prop->name || !*prop->name || (unsigned)prop->bone >= MARI_BONE_COUNT ||
        !(prop->scale > 0.0f && isfinite(prop->scale)) || !mari_vec3_is_finite(prop->offset) ||
        !mari_vec3_is_finite(prop->turn)) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "a prop needs a name, a bone, a scale above 0 and finite numbers");
    }
    if (mari_skeleton_find(avatar->skeleton, prop->name) != MARI_NONE) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the avatar already has a node called '%s'; give the prop another name",
                         prop->name);
    }
    return (avatar->bind_count < UINT16_MAX ||
            mari_fail(error, MARI_ERROR_LIMIT,
                      "a prop cannot be added, because the avatar has too many joints")) &&
           mari_humanoid_check(&avatar->humanoid, error);
}

bool mari_avatar_attach(mari_avatar *avatar, const mari_avatar *model, const mari_prop *prop,
                        mari_error *error)
{
    if (!check_prop(avatar, model, prop, error)) return false;
    mari_figure figure = mari_avatar_figure(avatar);
    if (!mari_figure_has(&figure, prop->bone)) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the avatar has no bone %s; attach the prop to another bone",
                         mari_bone_name(prop->bone));
    }
    mari_arena scratch = mari_arena_begin(&avatar->arena.allocator, avatar->arena.budget);
    mari_mat34 *palette = MARI_NEW(&scratch, mari_mat34, model->bind_count);
    mari_avatar grown = *avatar;
    grown.skeleton = extend_skeleton(avatar, &figure, prop, &scratch, error);
    bool done = grown.skeleton != NULL;
    if (done) mari_avatar_palette(palette, model, model->skeleton->rest_model);
    done = done && (copy_model(&grown, model, palette) || mari_arena_fail(&grown.arena, error));
    mari_arena_release(&scratch);
    mari_skeleton_destroy(done ? avatar->skeleton : grown.skeleton);
    avatar->arena = grown.arena;
    if (done) *avatar = grown;
    return done;
}
