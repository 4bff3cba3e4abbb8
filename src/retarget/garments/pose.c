/* A pose of the garments: to and from the skeleton's, and how a skirt hangs in it. */
#include "retarget/garments/garments.h"

#include "anim/humanoid.h"
#include "math/elementary.h"

/* A skirt hangs straight down from a pelvis that is tilted less than about 70 degrees, and stays
 * along the legs of one that is upside down. These are cosines of the tilt. */
static const float hangs_above = 0.35f, clings_below = -0.4f;

/* In the thigh's radii: cloth this far to one side is lifted in full, and that far not at all. */
static const float lifted_within = 0.9f, unlifted_beyond = 3.0f;

/* A chain that hangs from a thigh follows at least this share of its swing. Its root drops as the
 * thigh rises, so hanging straight down would make the skirt longer. */
static const float carried_share = 0.75f;

/* It follows only this share in a squat, where the calf is in the way. The other two are cosines of
 * the knee's bend. */
static const float folded_share = 0.6f, folding_from = 0.0f, folded = -0.5f;

/* In the thigh's radii: a hem is lifted until it is this far from the middle of the thigh. */
static const float resting_radius = 0.5f;

/* Cloth lies this many metres above the floor, on a person of ordinary size. From a root that is
 * under the floor it rises at this sine. Its heading takes this share of the way outwards. */
static const float floor_gap = 0.02f, steepest_rise = 0.3f, outward_share = 0.3f;

static mari_quat turn_of(mari_mat34 skin)
{
    return mari_quat_normalize(mari_quat_from_axes(
        mari_mat34_column(skin, 0), mari_mat34_column(skin, 1), mari_mat34_column(skin, 2)));
}

static void read_slot(mari_garment_pose *pose, const mari_mat34 *model, int slot)
{
    const mari_garments *garments = pose->garments;
    pose->skin[slot] =
        mari_mat34_mul(model[garments->joints[slot]], garments->joint_from_rest[slot]);
    if (slot < garments->turned_count) pose->turns[slot] = turn_of(pose->skin[slot]);
}

static mari_mat34 rigid_inverse(mari_mat34 matrix)
{
    mari_mat34 inverse;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) inverse.m[row][column] = matrix.m[column][row];
        inverse.m[row][3] =
            -mari_vec3_dot(mari_mat34_column(matrix, row), mari_mat34_translation(matrix));
    }
    return inverse;
}

void mari_garment_pose_read(mari_garment_pose *pose, const mari_mat34 *model)
{
    const mari_garments *garments = pose->garments;
    for (int i = 0; i < garments->slot_count; i++) read_slot(pose, model, i);
    for (int i = 0; i < garments->hulls.count; i++) {
        pose->hull_from_model[i] = rigid_inverse(mari_mat34_mul(
            pose->skin[garments->hull_slots[i]], garments->hulls.of[i].rest_from_hull));
    }
}

void mari_garment_pose_read_legs(mari_garment_pose *pose, const mari_mat34 *model)
{
    for (int i = pose->garments->bone_count; i < pose->garments->turned_count; i++)
        read_slot(pose, model, i);
}

void mari_garment_pose_place(mari_garment_pose *pose)
{
    for (int i = 0; i < pose->garments->bone_count; i++) {
        const mari_garment_bone *bone = &pose->garments->bones[i];
        mari_vec3 shift = mari_vec3_sub(mari_mat34_point(pose->skin[bone->parent], bone->head),
                                        mari_quat_rotate(pose->turns[i], bone->head));
        pose->skin[i] =
            mari_mat34_from_transform((mari_transform){shift, pose->turns[i], {1.0f, 1.0f, 1.0f}});
    }
}

mari_quat mari_garment_pose_local(const mari_garment_pose *pose, int bone)
{
    const mari_garments *garments = pose->garments;
    mari_quat turn = mari_quat_nearest(
        mari_quat_mul(mari_quat_inverse(pose->turns[garments->bones[bone].parent]),
                      pose->turns[bone]),
        mari_quat_identity());
    mari_transform rest = garments->avatar->skeleton->rest[garments->joints[bone]];
    mari_vec3 axis =
        mari_mat34_vector(garments->bones[bone].parent_from_rest, mari_quat_vector(turn));
    axis =
        mari_vec3_scale(axis, sqrtf(mari_vec3_dot(mari_quat_vector(turn), mari_quat_vector(turn)) /
                                    mari_max(mari_vec3_dot(axis, axis), 1e-36f)));
    return mari_quat_normalize(
        mari_quat_mul((mari_quat){axis.x, axis.y, axis.z, turn.w}, rest.rotation));
}

/* How a leg has swung, as the hanging skirt sees it. */
typedef struct leg_swing {
    mari_vec3 hip, way, axis; /* `way` is level, and the thigh turns towards it about `axis` */
    float thigh_angle, shin_angle;
    float radius, carried_share;
} leg_swing;

static float angle_from_down(mari_vec3 direction, mari_vec3 way)
{
    return mari_atan2f(mari_vec3_dot(direction, way), -direction.y);
}

static leg_swing find_swing(const mari_garment_pose *pose, mari_quat hanging, int side)
{
    const mari_garments *garments = pose->garments;
    const mari_hull *thigh = mari_hull_of(&garments->hulls, mari_leg_bones(side).upper);
    mari_quat back = mari_quat_inverse(hanging);
    mari_vec3 down = mari_vec3_negate(MARI_AXIS_Y);
    mari_vec3 upper =
        mari_quat_rotate(mari_quat_mul(back, pose->turns[garments->thigh_slots[side]]), down);
    mari_vec3 lower =
        mari_quat_rotate(mari_quat_mul(back, pose->turns[garments->shin_slots[side]]), down);
    leg_swing swing = {.hip = mari_mat34_translation(thigh->rest_from_hull),
                       .way = mari_vec3_normalize(mari_vec3_reject(upper, down), MARI_AXIS_Z),
                       .radius = mari_hull_radius(thigh, 0.4f * thigh->length, MARI_AXIS_Z)};
    swing.axis = mari_vec3_cross(down, swing.way);
    swing.thigh_angle = angle_from_down(upper, swing.way);
    swing.shin_angle = mari_clamp(angle_from_down(lower, swing.way), 0.0f, swing.thigh_angle);
    swing.carried_share =
        mari_lerp(carried_share, folded_share,
                  mari_smoothstep(folding_from, folded, mari_vec3_dot(upper, lower)));
    return swing;
}

/* A thigh lifts the cloth in its way by not quite enough. Contact does the rest, so the cloth lies
 * on the thigh. */
static float find_lift(const mari_garment_bone *bone, const leg_swing *swing, bool hangs_from_it)
{
    mari_vec3 root = mari_vec3_sub(bone->chain_root, swing->hip);
    mari_vec3 offset =
        mari_vec3_scale(mari_vec3_add_scaled(root, bone->chain_reach, 0.3f), 1.0f / swing->radius);
    float in_way =
        mari_smoothstep(unlifted_beyond, lifted_within, fabsf(mari_vec3_dot(offset, swing->axis))) *
        mari_smoothstep(-1.0f, 1.0f, mari_vec3_dot(offset, swing->way));
    if (hangs_from_it) in_way = mari_max(in_way, swing->carried_share);
    float angle = mari_lerp(swing->thigh_angle, swing->shin_angle, bone->below_knee);
    float room = mari_vec3_dot(mari_vec3_add(root, bone->chain_reach), swing->way) -
                 resting_radius * swing->radius;
    float flare = mari_max(room / mari_vec3_length(bone->chain_reach), 0.0f);
    return in_way * mari_max(angle - flare, 0.0f);
}

/* Cloth that reaches the floor spreads over it. Pushed straight up, it would crumple. */
static void spread_on_floor(mari_quat *turns, mari_garment_pose *pose, mari_quat hanging)
{
    const mari_garments *garments = pose->garments;
    float *tails = pose->heights;
    for (int i = 0; i < garments->bone_count; i++) {
        const mari_garment_bone *bone = &garments->bones[i];
        if (!bone->is_skirt) continue;
        float head = bone->parent < garments->bone_count
                         ? tails[bone->parent]
                         : mari_mat34_point(pose->skin[bone->parent], bone->head).y;
        mari_vec3 direction = mari_quat_rotate(turns[i], bone->axis);
        float rest = bone->head.y + bone->axis.y * bone->length;
        float lowest = mari_min(floor_gap * garments->hulls.size, rest);
        float rise = mari_min((lowest - head) / mari_max(bone->length, 1e-9f), steepest_rise);
        if (direction.y < rise) {
            mari_vec3 out = mari_vec3_normalize(
                mari_vec3_reject(mari_vec3_sub(bone->head, garments->hips), MARI_AXIS_Y),
                MARI_AXIS_Z);
            mari_vec3 heading =
                mari_vec3_add_scaled(direction, mari_quat_rotate(hanging, out), outward_share);
            heading = mari_vec3_normalize(mari_vec3_reject(heading, MARI_AXIS_Y), MARI_AXIS_Z);
            heading = mari_vec3_scale(heading, sqrtf(mari_max(1.0f - rise * rise, 0.0f)));
            heading.y = rise;
            turns[i] = mari_quat_mul(mari_quat_between(direction, heading), turns[i]);
            direction = heading;
        }
        tails[i] = head + direction.y * bone->length;
    }
}

void mari_garments_hang(mari_quat *turns, mari_garment_pose *pose, bool has_floor)
{
    const mari_garments *garments = pose->garments;
    mari_quat hips = pose->turns[garments->hips_slot];
    mari_vec3 up = mari_quat_rotate(hips, MARI_AXIS_Y);
    mari_quat level = mari_quat_nlerp(mari_quat_identity(), mari_quat_between(up, MARI_AXIS_Y),
                                      mari_smoothstep(clings_below, hangs_above, up.y));
    mari_quat hanging = mari_quat_mul(level, hips);
    leg_swing swings[2] = {find_swing(pose, hanging, MARI_LEFT),
                           find_swing(pose, hanging, MARI_RIGHT)};
    for (int i = 0; i < garments->bone_count; i++) {
        const mari_garment_bone *bone = &garments->bones[i];
        if (!bone->is_skirt) continue;
        if (bone->shin != MARI_NONE) {
            turns[i] = pose->turns[bone->shin];
            continue;
        }
        /* The leg that lifts it further has most of the say. */
        mari_vec3 sum = MARI_VEC3_ZERO;
        float total = 1e-12f;
        for (int side = 0; side < 2; side++) {
            float lift = find_lift(bone, &swings[side], bone->thigh == side);
            sum = mari_vec3_add_scaled(sum, swings[side].axis, lift * lift * lift);
            total += lift * lift;
        }
        turns[i] = mari_quat_mul(
            hanging, mari_quat_from_rotation_vector(mari_vec3_scale(sum, 1.0f / total)));
    }
    if (has_floor) spread_on_floor(turns, pose, hanging);
}
