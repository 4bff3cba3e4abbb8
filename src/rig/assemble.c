/* Rebuilding an avatar around new joints and weights. */
#include "rig/rig.h"

#include "anim/humanoid.h"
#include "math/geometry.h"
#include <string.h>

/* Less than these is the figure's own build, or the error of its joints, and is left alone. */
static const float least_bend = 24.0f * MARI_RADIANS_PER_DEGREE;
static const float least_splay = 9.0f * MARI_RADIANS_PER_DEGREE;
static const float least_lean = 18.0f * MARI_RADIANS_PER_DEGREE;
static const float least_roll = 25.0f * MARI_RADIANS_PER_DEGREE;

static mari_vec3 towards(const mari_rig_joints *joints, mari_bone from, mari_bone to)
{
    return mari_vec3_normalize(mari_vec3_sub(joints->at[to], joints->at[from]), MARI_AXIS_Y);
}

static void straighten(mari_quat *turns, const mari_rig_joints *joints, mari_limb_bones limb,
                       mari_vec3 goal, float least)
{
    mari_vec3 upper = towards(joints, limb.upper, limb.lower),
              lower = towards(joints, limb.lower, limb.end),
              whole = towards(joints, limb.upper, limb.end);
    if (mari_vec3_angle(upper, lower) > least_bend) {
        turns[limb.upper] = mari_quat_between(upper, goal);
        turns[limb.lower] = mari_quat_aim(turns[limb.upper], lower, goal);
    } else if (mari_vec3_angle(whole, goal) > least) {
        turns[limb.upper] = turns[limb.lower] = mari_quat_between(whole, goal);
    }
}

/* The turn of each bone from the surface's pose to the T-pose. */
static void find_t_pose(mari_quat *turns, const mari_rig_joints *joints)
{
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++) turns[bone] = mari_quat_identity();
    mari_vec3 trunk = towards(joints, MARI_BONE_HIPS, MARI_BONE_NECK);
    if (mari_vec3_angle(trunk, MARI_AXIS_Y) > least_lean) { /* the head is taken to look ahead */
        mari_quat upright = mari_quat_between(trunk, MARI_AXIS_Y);
        for (int bone = MARI_BONE_HIPS; bone <= MARI_BONE_NECK; bone++) turns[bone] = upright;
        turns[MARI_BONE_LEFT_SHOULDER] = turns[MARI_BONE_RIGHT_SHOULDER] = upright;
    }
    for (int side = 0; side < 2; side++) {
        mari_limb_bones arm = mari_arm_bones(side);
        mari_vec3 out = {mari_side_sign(side), 0.0f, 0.0f};
        straighten(turns, joints, mari_leg_bones(side), mari_vec3_negate(MARI_AXIS_Y), least_splay);
        straighten(turns, joints, arm, out, 0.0f);
        mari_quat hand = turns[arm.lower];
        mari_vec3 back = mari_vec3_normalize(
            mari_vec3_reject(mari_quat_rotate(hand, joints->back_of_hand[side]), out), MARI_AXIS_Y);
        if (mari_vec3_angle(back, MARI_AXIS_Y) > least_roll) { /* the forearm takes half */
            mari_quat roll = mari_quat_twist(mari_quat_between(back, MARI_AXIS_Y), out);
            turns[arm.lower] =
                mari_quat_mul(mari_quat_nlerp(mari_quat_identity(), roll, 0.5f), hand);
            hand = mari_quat_mul(roll, hand);
        }
        turns[arm.end] = hand;
        for (int i = 0; i < MARI_FINGER_COUNT * MARI_FINGER_BONES; i++)
            turns[mari_finger_bone(side, i / MARI_FINGER_BONES, i % MARI_FINGER_BONES)] = hand;
    }
}

/* A root, then the bones, then a node for each mesh. */
static bool build_skeleton(mari_avatar *rigged, const mari_rig_joints *joints, mari_arena *scratch,
                           mari_error *error)
{
    size_t most = 1 + MARI_BONE_COUNT + (size_t)rigged->mesh_count;
    int *parents = MARI_NEW(scratch, int, most);
    mari_transform *rest = MARI_NEW(scratch, mari_transform, most);
    const char **names = MARI_NEW(scratch, const char *, most);
    if (!mari_arena_check(scratch, error)) return false;
    for (size_t i = 0; i < most; i++) {
        rest[i] = mari_transform_identity();
        parents[i] = MARI_NONE;
    }
    mari_quat turns[MARI_BONE_COUNT];
    find_t_pose(turns, joints);
    names[0] = "root";
    rigged->binds[0] = (mari_bind){0, mari_mat34_identity()};
    rigged->humanoid = mari_humanoid_empty();
    int count = 1;
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (!joints->has[bone]) continue;
        int parent = mari_humanoid_parent(&rigged->humanoid, (mari_bone)bone);
        mari_vec3 at = joints->at[bone];
        names[count] = mari_bone_name((mari_bone)bone);
        parents[count] = parent == MARI_NONE ? 0 : rigged->humanoid.joints[parent];
        rest[count].translation =
            parent == MARI_NONE
                ? at
                : mari_quat_rotate(turns[parent], mari_vec3_sub(at, joints->at[parent]));
        mari_transform joint_from_mesh = {
            mari_quat_rotate(turns[bone], mari_vec3_negate(at)), turns[bone], {1.0f, 1.0f, 1.0f}};
        rigged->binds[count] = (mari_bind){count, mari_mat34_from_transform(joint_from_mesh)};
        rigged->humanoid.joints[bone] = count++;
    }
    /* Legs that were straightened reach further down. */
    mari_limb_bones leg = mari_leg_bones(MARI_LEFT);
    const int *map = rigged->humanoid.joints;
    rest[map[MARI_BONE_HIPS]].translation.y +=
        joints->at[leg.end].y - joints->at[MARI_BONE_HIPS].y - rest[map[leg.upper]].translation.y -
        rest[map[leg.lower]].translation.y - rest[map[leg.end]].translation.y;
    rigged->bind_count = count;
    rigged->skins[0] = (mari_bind_range){"skin", 0, count};
    for (int i = 0; i < rigged->mesh_count; i++) {
        names[count] = rigged->meshes[i].name ? rigged->meshes[i].name : "mesh";
        rigged->meshes[i].joint = count++;
    }
    rigged->skeleton = mari_skeleton_create(&(mari_skeleton_desc){count, parents, rest, names},
                                            &rigged->arena.allocator, error);
    return rigged->skeleton != NULL;
}

/* Gives the mesh arrays of its own, since two meshes may share theirs. */
static void copy_arrays(mari_mesh *mesh, mari_arena *arena)
{
    size_t count = (size_t)mesh->vertex_count;
    if (mesh->name) mesh->name = mari_arena_string(arena, mesh->name); /* the skeleton's, perhaps */
    mesh->positions = MARI_NEW(arena, mari_vec3, count);
    mesh->normals = MARI_NEW(arena, mari_vec3, count);
    if (mesh->tangents) mesh->tangents = MARI_NEW(arena, mari_vec4, count);
    mesh->binds = MARI_NEW(arena, uint16_t, 4 * count);
    mesh->weights = MARI_NEW(arena, float, 4 * count);
    mesh->indices = MARI_NEW(arena, uint32_t, mesh->index_count);
    if (!mesh->morph_count) return;
    mesh->morphs = MARI_COPY(arena, mari_morph_target, mesh->morphs, mesh->morph_count);
    for (int i = 0; mesh->morphs && i < mesh->morph_count; i++) {
        mari_morph_target *morph = &mesh->morphs[i];
        morph->position_deltas = MARI_NEW(arena, mari_vec3, morph->delta_count);
        if (morph->normal_deltas)
            morph->normal_deltas = MARI_NEW(arena, mari_vec3, morph->delta_count);
    }
}

/* `palette` takes the old mesh to the surface's space. */
static void move_morph(mari_morph_target *morph, const mari_morph_target *from,
                       const mari_mesh *old, const mari_mat34 *palette)
{
    for (int i = 0; i < morph->delta_count; i++) {
        int v = (int)morph->vertices[i];
        mari_mat34 skin = mari_mesh_skin_matrix(old, v, palette);
        morph->position_deltas[i] = mari_mat34_vector(skin, from->position_deltas[i]);
        if (!morph->normal_deltas) continue;
        float length = mari_vec3_length(mari_mat34_normal(skin, old->normals[v]));
        morph->normal_deltas[i] = mari_vec3_scale(mari_mat34_normal(skin, from->normal_deltas[i]),
                                                  length > 0.0f ? 1.0f / length : 0.0f);
    }
}

static void fill_mesh(mari_mesh *mesh, const mari_mesh *old, const mari_rig_surface *surface,
                      const mari_mat34 *palette)
{
    bool mirrored = old->vertex_count && mari_avatar_mirrors_mesh(surface->source, old);
    for (int v = 0; v < mesh->vertex_count; v++) {
        mesh->positions[v] = surface->positions[mesh->first_vertex + v];
        mesh->normals[v] = surface->normals[mesh->first_vertex + v];
        if (!mesh->tangents) continue;
        mari_vec4 t = old->tangents[v];
        mari_vec3 along =
            mari_mat34_vector(mari_mesh_skin_matrix(old, v, palette), mari_vec4_xyz(t));
        mesh->tangents[v] =
            mari_vec4_make(mari_vec3_normalize(along, MARI_AXIS_X), mirrored ? -t.w : t.w);
    }
    for (int i = 0; i < mesh->index_count; i++)
        mesh->indices[i] = old->indices[mari_triangle_corner(i, mirrored)];
    for (int i = 0; i < mesh->morph_count; i++)
        move_morph(&mesh->morphs[i], &old->morphs[i], old, palette);
}

static void set_weights(mari_mesh *mesh, const mari_humanoid *humanoid,
                        const mari_rig_influence *influences)
{
    mesh->skin = 0;
    mesh->influence_count = 4;
    for (size_t k = 0; k < 4 * (size_t)mesh->vertex_count; k++) {
        const mari_rig_influence *influence = &influences[(size_t)mesh->first_vertex + k / 4];
        mesh->binds[k] = (uint16_t)humanoid->joints[influence->bones[k % 4]];
        mesh->weights[k] = influence->weights[k % 4];
    }
}

bool mari_rig_assemble(mari_avatar *avatar, const mari_rig_surface *surface,
                       const mari_rig_result *found, const mari_rig_influence *influences,
                       mari_arena *scratch, mari_error *error)
{
    mari_avatar rigged = *avatar;
    mari_arena *arena = &rigged.arena;
    mari_mat34 *palette = MARI_NEW(scratch, mari_mat34, avatar->bind_count);
    rigged.meshes = MARI_COPY(arena, mari_mesh, avatar->meshes, avatar->mesh_count);
    rigged.binds = MARI_NEW(arena, mari_bind, 1 + MARI_BONE_COUNT);
    rigged.skins = MARI_NEW(arena, mari_bind_range, 1);
    for (int i = 0; rigged.meshes && i < rigged.mesh_count; i++)
        copy_arrays(&rigged.meshes[i], arena);
    avatar->arena = *arena;
    if (!mari_arena_check(arena, error) || !mari_arena_check(scratch, error) ||
        !build_skeleton(&rigged, &found->joints, scratch, error))
        return false;

    mari_avatar_palette(palette, avatar, avatar->skeleton->rest_model);
    mari_mat34 surface_from_model = mari_mat34_from_transform(found->surface_from_model);
    for (int i = 0; i < avatar->bind_count; i++)
        palette[i] = mari_mat34_mul(surface_from_model, palette[i]);
    for (int i = 0; i < rigged.mesh_count; i++) {
        fill_mesh(&rigged.meshes[i], &avatar->meshes[i], surface, palette);
        set_weights(&rigged.meshes[i], &rigged.humanoid, influences);
    }
    rigged.format = MARI_AVATAR_VRM1;
    rigged.skin_count = 1;
    rigged.prop_mesh_count = rigged.constraint_count = 0;
    rigged.springs = (mari_springs_desc){0};
    if (rigged.gaze.kind == MARI_GAZE_BONES) rigged.gaze.kind = MARI_GAZE_NONE;
    mari_skeleton_destroy(avatar->skeleton);
    *avatar = rigged;
    return true;
}
