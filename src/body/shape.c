/* Capsules fitted to the skin of an avatar at rest, for hair, cloth and the ragdoll. */
#include "body/shape.h"

#include "anim/humanoid.h"
#include "base/random.h"
#include "body/parts.h"
#include "body/proportions.h"
#include "math/geometry.h"
#include "math/statistics.h"
#include "sim/collider.h"

/* Points are spread by area, so that a face's many vertices count for no more than
 * a thigh's few. */
enum { sample_count = 6000, least_samples = 12 };

/* This share of a part's points, at each end of an axis, is taken for spikes and trinkets. */
static const float outlier_share = 0.02f;

/* Skin that stands out from a part's capsules by between these shares of the body's trunk gets a
 * corner. Farther out it is more likely a wing or a coat than something to lie on. */
static const float least_stand_out = 0.008f, most_stand_out = 0.2f;
enum { corners_a_part = 12, direction_count = 27 };

typedef enum part_kind { PART_TRUNK, PART_LIMB, PART_LUMP } part_kind;

typedef struct part_rule {
    mari_bone bone; /* the left one of a pair */
    part_kind kind;
} part_rule;

static const part_rule rules[] = {
    {MARI_BONE_HIPS, PART_TRUNK},          {MARI_BONE_SPINE, PART_TRUNK},
    {MARI_BONE_CHEST, PART_TRUNK},         {MARI_BONE_UPPER_CHEST, PART_TRUNK},
    {MARI_BONE_NECK, PART_LUMP},           {MARI_BONE_HEAD, PART_LUMP},
    {MARI_BONE_LEFT_UPPER_ARM, PART_LIMB}, {MARI_BONE_LEFT_LOWER_ARM, PART_LIMB},
    {MARI_BONE_LEFT_HAND, PART_LUMP},      {MARI_BONE_LEFT_UPPER_LEG, PART_LIMB},
    {MARI_BONE_LEFT_LOWER_LEG, PART_LIMB}, {MARI_BONE_LEFT_FOOT, PART_LUMP},
};

typedef struct skin_point {
    mari_vec3 position;
    int bone;
} skin_point;

typedef struct fitter {
    const mari_avatar *avatar;
    mari_body_shape *shape;
    const bool *left_out;
    const uint8_t *parts;
    mari_vec3 *positions; /* of every vertex at rest */
    int point_count;
    skin_point *points;
    mari_vec3 *chosen; /* scratch: the points of one capsule, in its frame */
    float *sorted;     /* scratch */
} fitter;

/* The bone whose capsule also stands for `bone`: a finger's is the hand. */
static int owner_of(int bone)
{
    for (;; bone = mari_bone_parent((mari_bone)bone)) {
        mari_bone left = mari_bone_on_left((mari_bone)bone);
        for (int i = 0; i < MARI_COUNT_OF(rules); i++) {
            if (rules[i].bone == left) return bone;
        }
    }
}

static void add_point(fitter *fit, const int *corners, mari_random *random)
{
    float u = mari_random_between(random, 0.0f, 1.0f), v = mari_random_between(random, 0.0f, 1.0f);
    float low = mari_min(u, v), high = mari_max(u, v);
    float shares[3] = {low, high - low, 1.0f - high};
    mari_vec3 position = MARI_VEC3_ZERO;
    int nearest = 0;
    for (int k = 0; k < 3; k++) {
        position = mari_vec3_add_scaled(position, fit->positions[corners[k]], shares[k]);
        if (shares[k] > shares[nearest]) nearest = k;
    }
    int bone = owner_of(fit->parts[corners[nearest]]);
    if (fit->avatar->humanoid.joints[bone] == MARI_NONE) {
        bone = mari_humanoid_parent(&fit->avatar->humanoid, (mari_bone)bone);
    }
    fit->points[fit->point_count++] = (skin_point){position, bone};
}

/* Returns the area of the skin, and adds a point for each `spacing` of it. */
static double walk_skin(fitter *fit, double spacing)
{
    const mari_avatar *avatar = fit->avatar;
    mari_random random = {0};
    double area = 0.0;
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (const mari_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count;
             part++) {
            if (fit->left_out && fit->left_out[part->material]) continue;
            for (int i = part->first_index; i < part->first_index + part->index_count; i += 3) {
                int corners[3];
                bool loose = false;
                for (int k = 0; k < 3; k++) {
                    corners[k] = mesh->first_vertex + (int)mesh->indices[i + k];
                    loose |= fit->parts[corners[k]] == MARI_PART_LOOSE;
                }
                if (loose) continue;
                mari_vec3 a = fit->positions[corners[0]];
                area += 0.5f * mari_vec3_length(
                                   mari_vec3_cross(mari_vec3_sub(fit->positions[corners[1]], a),
                                                   mari_vec3_sub(fit->positions[corners[2]], a)));
                while (fit->point_count < sample_count &&
                       (fit->point_count + 0.5) * spacing < area) {
                    add_point(fit, corners, &random);
                }
            }
        }
    }
    return area;
}

typedef struct box {
    float middle[3], half[3];
} box;

static box bound_chosen(const fitter *fit, int count)
{
    box bounds;
    int skipped = (int)((float)count * outlier_share);
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < count; i++) {
            mari_vec3 point = fit->chosen[i];
            fit->sorted[i] = mari_vec3_part(point, axis);
        }
        mari_sort_floats(fit->sorted, count);
        float low = fit->sorted[skipped], high = fit->sorted[count - 1 - skipped];
        bounds.middle[axis] = 0.5f * (low + high);
        bounds.half[axis] = 0.5f * (high - low);
    }
    return bounds;
}

/* Takes the bone's points into `frame`, and keeps those whose X is within the range. */
static int choose_points(const fitter *fit, mari_bone bone, mari_transform frame, float from,
                         float to)
{
    mari_transform frame_from_model = mari_transform_inverse(frame);
    int count = 0;
    for (int i = 0; i < fit->point_count; i++) {
        if (fit->points[i].bone != (int)bone) continue;
        mari_vec3 point = mari_transform_point(frame_from_model, fit->points[i].position);
        if (point.x >= from && point.x <= to) fit->chosen[count++] = point;
    }
    return count;
}

/* From ends and a radius in model space. */
static void add_capsule(fitter *fit, mari_bone bone, mari_vec3 start, mari_vec3 end, float radius)
{
    int joint = fit->avatar->humanoid.joints[bone];
    mari_mat34 joint_from_model = mari_mat34_inverse(fit->avatar->skeleton->rest_model[joint]);
    fit->shape->bones[fit->shape->count] = bone;
    fit->shape->capsules[fit->shape->count++] = (mari_collider){
        .shape = MARI_COLLIDER_CAPSULE,
        .joint = joint,
        .offset = mari_mat34_point(joint_from_model, start),
        .tail = mari_mat34_point(joint_from_model, end),
        .radius = radius * mari_vec3_length(mari_mat34_column(joint_from_model, 1))};
}

/* Two capsules, since limbs taper. */
static void fit_limb(fitter *fit, mari_bone bone, mari_bone end_bone)
{
    mari_transform frame = mari_transform_identity();
    frame.translation = mari_avatar_rest_place(fit->avatar, bone);
    mari_vec3 along =
        mari_vec3_sub(mari_avatar_rest_place(fit->avatar, end_bone), frame.translation);
    frame.rotation = mari_quat_between(MARI_AXIS_X, mari_vec3_normalize(along, MARI_AXIS_X));
    float length = mari_vec3_length(along);
    for (int half = 0; half < 2; half++) {
        float from = 0.5f * length * (float)half, to = from + 0.5f * length;
        int count = choose_points(fit, bone, frame, from, to);
        box bounds = {.half = {0.0f, MARI_USUAL_SLIMNESS * length, MARI_USUAL_SLIMNESS * length}};
        if (count >= least_samples) bounds = bound_chosen(fit, count);
        float radius = 0.5f * (bounds.half[1] + bounds.half[2]);
        /* Rounded ends would leave a waist between the two, so the first runs on a little. */
        mari_vec3 start = {from, bounds.middle[1], bounds.middle[2]}, end = start;
        end.x = mari_max(from, to - (half == 0 ? 0.5f * radius : 0.0f));
        add_capsule(fit, bone, mari_transform_point(frame, start), mari_transform_point(frame, end),
                    radius);
    }
}

/* One capsule along the longest side of the part's box. A slice of the trunk is as thick as the
 * trunk however thin the slice, since the body goes on above and below it. */
static void fit_lump(fitter *fit, mari_bone bone, part_kind kind)
{
    int count = choose_points(fit, bone, mari_transform_identity(), -INFINITY, INFINITY);
    if (count < least_samples) return;
    box bounds = bound_chosen(fit, count);
    const float *half = bounds.half;
    int axis = half[0] >= half[1] && half[0] >= half[2] ? 0 : half[1] >= half[2] ? 1 : 2;
    float radius = 0.5f * (half[(axis + 1) % 3] + half[(axis + 2) % 3]);
    if (kind == PART_TRUNK && axis != 1) radius = half[2 - axis];
    float ends[2][3];
    for (int k = 0; k < 3; k++) {
        float reach = k == axis ? half[axis] - radius : 0.0f;
        ends[0][k] = bounds.middle[k] - reach;
        ends[1][k] = bounds.middle[k] + reach;
    }
    add_capsule(fit, bone, (mari_vec3){ends[0][0], ends[0][1], ends[0][2]},
                (mari_vec3){ends[1][0], ends[1][1], ends[1][2]}, radius);
}

/* Towards a face, edge or corner of a cube; one of them is zero. */
static mari_vec3 direction(int index)
{
    int x = index % 3 - 1, y = index / 3 % 3 - 1, z = index / 9 - 1;
    return mari_vec3_normalize((mari_vec3){(float)x, (float)y, (float)z}, MARI_VEC3_ZERO);
}

/* How far a bone's capsules and corners reach in a direction. */
static float shape_reach(const fitter *fit, int joint, mari_vec3 way)
{
    float reach = -INFINITY;
    for (int i = 0; i < fit->shape->count_with_corners; i++) {
        if (fit->shape->capsules[i].joint != joint) continue;
        mari_placed_collider placed =
            mari_collider_place(&fit->shape->capsules[i], fit->avatar->skeleton->rest_model);
        reach = mari_max(reach, mari_vec3_dot(placed.start, way) + placed.radius +
                                    mari_max(mari_vec3_dot(placed.along, way), 0.0f));
    }
    return reach;
}

/* The skin's farthest point in each direction, short of what stands out too far. */
static void find_extremes(mari_vec3 *extremes, const fitter *fit, mari_bone bone, float trunk)
{
    int count = choose_points(fit, bone, mari_transform_identity(), -INFINITY, INFINITY);
    for (int d = 0; d < direction_count; d++) {
        mari_vec3 way = direction(d);
        float best = shape_reach(fit, fit->avatar->humanoid.joints[bone], way);
        float limit = best + most_stand_out * trunk;
        extremes[d] = mari_vec3_scale(way, best);
        for (int i = 0; i < count; i++) {
            float reach = mari_vec3_dot(fit->chosen[i], way);
            if (reach <= best || reach > limit) continue;
            best = reach;
            extremes[d] = fit->chosen[i];
        }
    }
}

/* Each goes where the shape so far falls shortest of the skin. */
static void add_corners(const fitter *fit, mari_bone bone)
{
    const mari_avatar *avatar = fit->avatar;
    int joint = avatar->humanoid.joints[bone];
    float trunk = mari_vec3_distance(mari_avatar_rest_place(avatar, MARI_BONE_HIPS),
                                     mari_avatar_rest_place(avatar, MARI_BONE_HEAD));
    mari_vec3 extremes[direction_count];
    find_extremes(extremes, fit, bone, trunk);
    for (int added = 0; added < corners_a_part; added++) {
        int worst = MARI_NONE;
        float most = least_stand_out * trunk;
        for (int d = 0; d < direction_count; d++) {
            float lack =
                mari_vec3_dot(extremes[d], direction(d)) - shape_reach(fit, joint, direction(d));
            if (!(lack > most)) continue;
            most = lack;
            worst = d;
        }
        if (worst == MARI_NONE) return;
        fit->shape->capsules[fit->shape->count_with_corners++] = (mari_collider){
            .joint = joint,
            .offset = mari_mat34_point(mari_mat34_inverse(avatar->skeleton->rest_model[joint]),
                                       extremes[worst])};
    }
}

static void fit_parts(fitter *fit)
{
    for (const part_rule *rule = rules; rule < rules + MARI_COUNT_OF(rules); rule++) {
        int last_side = mari_bone_side(rule->bone) == MARI_NONE ? MARI_LEFT : MARI_RIGHT;
        for (int side = MARI_LEFT; side <= last_side; side++) {
            mari_bone bone = mari_bone_on_side(rule->bone, side);
            if (rule->kind == PART_LIMB) {
                fit_limb(fit, bone, mari_bone_after(bone));
            } else {
                fit_lump(fit, bone, rule->kind);
            }
        }
    }
    mari_body_shape *shape = fit->shape;
    shape->count_with_corners = shape->count;
    for (int i = 0; i < shape->count; i++) {
        if (i == 0 || shape->bones[i] != shape->bones[i - 1]) add_corners(fit, shape->bones[i]);
    }
}

bool mari_body_shape_is_arm(const mari_body_shape *shape, int capsule)
{
    return mari_bone_region_of(shape->bones[capsule]) == MARI_REGION_ARM;
}

bool mari_body_shape_fit(mari_body_shape *shape, const mari_avatar *avatar, const bool *left_out,
                         mari_error *error)
{
    shape->count = shape->count_with_corners = 0;
    if (!mari_humanoid_is_complete(&avatar->humanoid)) return true;
    mari_arena arena = mari_arena_begin(&avatar->arena.allocator, avatar->arena.budget);
    fitter fit = {.avatar = avatar,
                  .shape = shape,
                  .left_out = left_out,
                  .parts = mari_avatar_vertex_parts(&arena, avatar),
                  .positions = mari_avatar_rest_positions(&arena, avatar),
                  .points = MARI_NEW(&arena, skin_point, sample_count),
                  .chosen = MARI_NEW(&arena, mari_vec3, sample_count),
                  .sorted = MARI_NEW(&arena, float, sample_count)};
    bool ready = mari_arena_check(&arena, error);
    if (ready) {
        double area = walk_skin(&fit, INFINITY);
        if (area > 0.0) walk_skin(&fit, area / sample_count);
        fit_parts(&fit);
    }
    mari_arena_release(&arena);
    return ready;
}
