#include "studio/overlay.h"

#include "base/buffer.h"
#include "math/elementary.h"

static const mari_vec3 swing_color = {0.85f, 0.10f, 0.55f}, collider_color = {0.0f, 0.50f, 0.25f},
                       inside_color = {0.80f, 0.55f, 0.0f};

void mari_sketch_clear(mari_sketch *sketch)
{
    sketch->lines.size = sketch->points.size = 0;
}

void mari_sketch_release(mari_sketch *sketch)
{
    mari_buffer_release(&sketch->lines);
    mari_buffer_release(&sketch->points);
}

mari_overlay mari_sketch_overlay(const mari_sketch *sketch)
{
    mari_overlay overlay = mari_overlay_defaults();
    overlay.lines = (const mari_overlay_vertex *)sketch->lines.data;
    overlay.line_count = (int)(sketch->lines.size / (2 * sizeof *overlay.lines));
    overlay.points = (const mari_overlay_vertex *)sketch->points.data;
    overlay.point_count = (int)(sketch->points.size / sizeof *overlay.points);
    return overlay;
}

mari_vec3 mari_sketch_side_color(int side)
{
    if (side == MARI_NONE) return (mari_vec3){0.16f, 0.18f, 0.25f};
    return side == MARI_LEFT ? (mari_vec3){0.04f, 0.28f, 0.85f} : (mari_vec3){0.90f, 0.24f, 0.04f};
}

static void add_vertex(mari_buffer *vertices, mari_vec3 position, mari_vec3 color)
{
    mari_overlay_vertex vertex = {position, mari_vec4_make(color, 1.0f)};
    mari_buffer_append(vertices, &vertex, sizeof vertex);
}

static void add_line(mari_sketch *sketch, mari_vec3 from, mari_vec3 to, mari_vec3 color)
{
    add_vertex(&sketch->lines, from, color);
    add_vertex(&sketch->lines, to, color);
}

/* Starts at `centre + u` and turns towards `v`. */
static void add_arc(mari_sketch *sketch, mari_vec3 centre, mari_vec3 u, mari_vec3 v, int half_turns,
                    mari_vec3 color)
{
    enum { steps_a_half_turn = 12 };
    mari_vec3 last = mari_vec3_add(centre, u);
    for (int step = 1; step <= half_turns * steps_a_half_turn; step++) {
        float angle = MARI_PI * (float)step / steps_a_half_turn;
        mari_vec3 next = mari_vec3_add_scaled(mari_vec3_add_scaled(centre, u, mari_cosf(angle)), v,
                                              mari_sinf(angle));
        add_line(sketch, last, next, color);
        last = next;
    }
}

/* With both ends in one place it is a sphere. */
static void add_capsule(mari_sketch *sketch, mari_vec3 from, mari_vec3 to, float radius,
                        mari_vec3 color)
{
    mari_vec3 axis = mari_vec3_normalize(mari_vec3_sub(to, from), MARI_AXIS_Y);
    mari_vec3 across[2] = {mari_vec3_scale(mari_vec3_perpendicular(axis), radius)};
    across[1] = mari_vec3_cross(axis, across[0]);
    add_arc(sketch, from, across[0], across[1], 2, color);
    for (int i = 0; i < 2; i++) {
        add_arc(sketch, from, across[i], mari_vec3_scale(axis, -radius), 1, color);
        add_arc(sketch, to, across[i], mari_vec3_scale(axis, radius), 1, color);
    }
    if (mari_vec3_distance(from, to) == 0.0f) return;
    add_arc(sketch, to, across[0], across[1], 2, color);
    for (int i = 0; i < 4; i++) {
        mari_vec3 out = mari_vec3_scale(across[i % 2], i < 2 ? 1.0f : -1.0f);
        add_line(sketch, mari_vec3_add(from, out), mari_vec3_add(to, out), color);
    }
}

static bool is_finger(mari_bone bone)
{
    return mari_bone_region_of(bone) == MARI_REGION_FINGERS;
}

static void add_humanoid(mari_sketch *sketch, const mari_humanoid *map, const mari_vec3 *at)
{
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        bool in_face = mari_bone_region_of(bone) == MARI_REGION_FACE;
        if (map->joints[bone] == MARI_NONE || in_face) continue;
        mari_vec3 color = mari_sketch_side_color(mari_bone_side(bone));
        int parent = mari_humanoid_parent(map, bone);
        if (parent != MARI_NONE) add_line(sketch, at[parent], at[bone], color);
        if (!is_finger(bone)) add_vertex(&sketch->points, at[bone], color);
    }
}

static void place_bones(mari_vec3 *at, const mari_humanoid *map, const mari_preview_pose *pose)
{
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int joint = map->joints[bone];
        at[bone] = joint == MARI_NONE ? MARI_VEC3_ZERO : mari_mat34_translation(pose->world[joint]);
    }
}

static void add_skin_joints(mari_sketch *sketch, const mari_avatar *avatar,
                            const mari_preview_pose *pose)
{
    mari_vec3 color = mari_sketch_side_color(MARI_LEFT);
    for (int i = 0; i < avatar->bind_count; i++) {
        int joint = avatar->binds[i].joint, parent = avatar->skeleton->parents[joint];
        mari_vec3 at = mari_mat34_translation(pose->world[joint]);
        add_vertex(&sketch->points, at, color);
        if (parent != MARI_NONE)
            add_line(sketch, mari_mat34_translation(pose->world[parent]), at, color);
    }
}

void mari_sketch_bones(mari_sketch *sketch, const mari_preview *preview,
                       const mari_preview_pose *pose)
{
    const mari_avatar *avatar = preview->files->avatar;
    for (int i = 0; i < preview->hair.chain_count; i++) {
        const mari_spring_chain *chain = &preview->hair.chains[i];
        for (const mari_spring_bone *bone = chain->bones; bone < chain->bones + chain->bone_count;
             bone++) {
            mari_vec3 tail = bone->tail_joint == MARI_NONE
                                 ? mari_mat34_point(pose->world[bone->joint], bone->tail)
                                 : mari_mat34_translation(pose->world[bone->tail_joint]);
            add_line(sketch, mari_mat34_translation(pose->world[bone->joint]), tail, swing_color);
        }
    }
    if (!mari_humanoid_is_complete(&avatar->humanoid)) {
        add_skin_joints(sketch, avatar, pose);
        return;
    }
    mari_vec3 at[MARI_BONE_COUNT];
    place_bones(at, &avatar->humanoid, pose);
    add_humanoid(sketch, &avatar->humanoid, at);
}

void mari_sketch_colliders(mari_sketch *sketch, const mari_preview *preview,
                           const mari_preview_pose *pose)
{
    for (int i = 0; i < preview->hair.collider_count; i++) {
        const mari_collider *collider = &preview->hair.colliders[i];
        mari_mat34 world = pose->world[collider->joint];
        mari_vec3 from = mari_mat34_point(world, collider->offset);
        if (collider->shape == MARI_COLLIDER_PLANE) {
            float size = 0.15f * preview->subject.height;
            mari_vec3 up =
                mari_vec3_normalize(mari_mat34_vector(world, collider->normal), MARI_AXIS_Y);
            mari_vec3 u = mari_vec3_scale(mari_vec3_perpendicular(up), size);
            add_arc(sketch, from, u, mari_vec3_cross(up, u), 2, collider_color);
            add_line(sketch, from, mari_vec3_add_scaled(from, up, 0.5f * size), collider_color);
            continue;
        }
        bool is_capsule = collider->shape == MARI_COLLIDER_CAPSULE;
        add_capsule(sketch, from, is_capsule ? mari_mat34_point(world, collider->tail) : from,
                    collider->radius * pose->root.scale.y,
                    collider->inside ? inside_color : collider_color);
    }
}

static void add_contacts(mari_sketch *sketch, const mari_preview *preview, const mari_humanoid *map,
                         const mari_vec3 *at, const mari_preview_pose *pose)
{
    float legs = preview->source.leg_length * pose->root.scale.y;
    unsigned planted = preview->planted[mari_min_int(pose->frame, preview->take->frame_count - 1)];
    for (mari_support support = 0; support < MARI_SUPPORT_COUNT; support++) {
        mari_bone bone = mari_support_bone(support);
        if (!(planted >> support & 1) || map->joints[bone] == MARI_NONE) continue;
        bool is_foot = support < MARI_SUPPORT_HAND;
        mari_vec3 centre = at[bone], color = mari_sketch_side_color(mari_bone_side(bone));
        if (is_foot && map->joints[bone + 1] != MARI_NONE)
            centre = mari_vec3_lerp(centre, at[bone + 1], 0.5f);
        centre.y = pose->root.translation.y + 0.002f * legs;
        float radius = (is_foot ? 0.2f : 0.14f) * legs;
        add_arc(sketch, centre, mari_vec3_scale(MARI_AXIS_X, radius),
                mari_vec3_scale(MARI_AXIS_Z, radius), 2, color);
    }
}

void mari_sketch_contacts(mari_sketch *sketch, const mari_preview *preview,
                          const mari_preview_pose *pose)
{
    if (!preview->planted) return;
    const mari_humanoid *map = &preview->files->avatar->humanoid;
    mari_vec3 at[MARI_BONE_COUNT];
    place_bones(at, map, pose);
    add_contacts(sketch, preview, map, at, pose);
}

void mari_sketch_source(mari_sketch *sketch, const mari_preview *preview,
                        const mari_preview_pose *pose, float time, bool with_contacts)
{
    if (!preview->source_poses) return;
    const mari_figure *figure = &preview->source;
    int last = preview->take->frame_count - 1;
    float position = mari_clamp(time * preview->take->frame_rate, 0.0f, (float)last);
    const mari_figure_pose *from = &preview->source_poses[(int)position];
    const mari_figure_pose *to = &preview->source_poses[mari_min_int((int)position + 1, last)];
    float t = position - floorf(position);
    mari_vec3 at[MARI_BONE_COUNT];
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++)
        at[bone] =
            mari_transform_point(pose->root, mari_vec3_lerp(from->at[bone], to->at[bone], t));
    add_humanoid(sketch, &figure->map, at);
    if (with_contacts) add_contacts(sketch, preview, &figure->map, at, pose);

    /* A skeleton ends at the base of the skull, so a head is drawn on: a face and a profile. */
    mari_quat head =
        mari_quat_mul(pose->root.rotation,
                      mari_quat_slerp(from->turn[MARI_BONE_HEAD], to->turn[MARI_BONE_HEAD], t));
    float radius = 0.11f * figure->leg_length * pose->root.scale.y;
    mari_vec3 up = mari_quat_rotate(head, (mari_vec3){0.0f, 1.2f * radius, 0.0f});
    mari_vec3 centre = mari_vec3_add(at[MARI_BONE_HEAD], up);
    mari_vec3 color = mari_sketch_side_color(MARI_NONE);
    add_arc(sketch, centre, up, mari_quat_rotate(head, (mari_vec3){radius, 0.0f, 0.0f}), 2, color);
    add_arc(sketch, centre, up, mari_quat_rotate(head, (mari_vec3){0.0f, 0.0f, radius}), 1, color);
}

/* A pure colour of the wheel, which is red at 0 and blue at two thirds. */
static mari_vec3 hue_color(float hue)
{
    float sixths = 6.0f * (hue - floorf(hue));
    return (mari_vec3){mari_clamp(fabsf(sixths - 3.0f) - 1.0f, 0.0f, 1.0f),
                       mari_clamp(2.0f - fabsf(sixths - 2.0f), 0.0f, 1.0f),
                       mari_clamp(2.0f - fabsf(sixths - 4.0f), 0.0f, 1.0f)};
}

static mari_vec3 weight_color(const mari_avatar *avatar, const mari_mesh *mesh, int vertex,
                              int joint)
{
    static const float golden_turn = 0.381966f; /* keeps neighbouring joints far apart in hue */
    size_t first = (size_t)vertex * (size_t)mesh->influence_count;
    mari_vec3 blend = MARI_VEC3_ZERO;
    float share = 0.0f;
    for (size_t k = first; k < first + (size_t)mesh->influence_count; k++) {
        int bound = avatar->binds[mesh->binds[k]].joint;
        if (bound == joint) share += mesh->weights[k];
        blend =
            mari_vec3_add_scaled(blend, hue_color(golden_turn * (float)bound), mesh->weights[k]);
    }
    return joint == MARI_NONE ? blend : hue_color((1.0f - share) * 2.0f / 3.0f);
}

static void add_mesh_weights(mari_sketch *sketch, mari_overlay_vertex *vertices,
                             const mari_mesh *mesh, const mari_avatar *painted,
                             const mari_mesh *painted_mesh, const mari_preview_pose *pose,
                             int joint)
{
    static const float lift = 0.002f; /* off the skin, which would hide half of each line */
    for (int v = 0; v < mesh->vertex_count; v++) {
        mari_mat34 skin = mari_mesh_skin_matrix(mesh, v, pose->palette);
        mari_vec3 normal =
            mari_vec3_normalize(mari_mat34_vector(skin, mesh->normals[v]), MARI_AXIS_Y);
        vertices[v].position = mari_vec3_add_scaled(mari_mat34_point(skin, mesh->positions[v]),
                                                    normal, lift * pose->root.scale.y);
        vertices[v].color = mari_vec4_make(weight_color(painted, painted_mesh, v, joint), 1.0f);
    }
    /* Two triangles run along a shared edge in opposite ways, so this takes it once. */
    for (int i = 0; i < mesh->index_count; i++) {
        uint32_t from = mesh->indices[i], to = mesh->indices[i % 3 == 2 ? i - 2 : i + 1];
        if (from > to) continue;
        mari_overlay_vertex edge[2] = {vertices[from], vertices[to]};
        mari_buffer_append(&sketch->lines, edge, sizeof edge);
    }
}

void mari_sketch_weights(mari_sketch *sketch, const mari_avatar *avatar, const mari_avatar *painted,
                         const mari_preview_pose *pose, int joint)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_overlay_vertex *vertices = MARI_NEW(&arena, mari_overlay_vertex, avatar->vertex_count);
    for (int i = 0; vertices && i < avatar->mesh_count; i++) {
        if (avatar->meshes[i].view != MARI_VIEW_FIRST_PERSON)
            add_mesh_weights(sketch, vertices, &avatar->meshes[i], painted, &painted->meshes[i],
                             pose, joint);
    }
    mari_arena_release(&arena);
}
