/* Choosing the pose from which a source's T-pose is worked out. */
#include "body/t_pose.h"
#include "retarget/source/source.h"

#define DEGREES MARI_RADIANS_PER_DEGREE

/* The two sides of a designed rest pose differ by less than this. */
static const float max_asymmetry = 15.0f * DEGREES;

/* The arms of an A-pose slope by less than this. */
static const float max_arm_slope = 65.0f * DEGREES;

/* The arms leave a calibration frame by at least this angle, and this many times faster than they
 * move in the next frame. */
static const float min_calibration_jump = 25.0f * DEGREES, calibration_jump_ratio = 5.0f;

/* Limbs of one rig lie along the same local axis to within this; other rigs differ by right angles.
 */
static const float max_axis_difference = 30.0f * DEGREES;

/* Returns whether that pose is a designed one. */
static bool rest_in(mari_source_reader *r, const mari_transform *local)
{
    mari_quat stance;
    mari_skeleton_to_model(r->rest_model, r->motion->skeleton, local);
    r->figure = mari_figure_make(r->motion->skeleton, r->map, r->rest_model);
    return mari_figure_find_stance(&stance, &r->figure);
}

/* A frame of a walk or an idle can stand upright and square, but its two sides differ. */
static bool is_symmetrical(const mari_figure *figure)
{
    static const mari_bone limbs[] = {MARI_BONE_LEFT_UPPER_ARM, MARI_BONE_LEFT_LOWER_ARM,
                                      MARI_BONE_LEFT_UPPER_LEG, MARI_BONE_LEFT_LOWER_LEG};
    mari_quat stance;
    mari_figure_find_stance(&stance, figure);
    for (int i = 0; i < MARI_COUNT_OF(limbs); i++) {
        mari_bone left = limbs[i], right = mari_bone_mirror(left);
        mari_vec3 a =
            mari_quat_rotate(stance, mari_pose_segment(&figure->rest, left, mari_bone_after(left)));
        mari_vec3 b = mari_quat_rotate(
            stance, mari_pose_segment(&figure->rest, right, mari_bone_after(right)));
        if (mari_vec3_angle(a, mari_vec3_mirror(b)) > max_asymmetry) return false;
    }
    return true;
}

static bool rests_in_t_or_a(mari_source_reader *r, const mari_transform *local)
{
    return rest_in(r, local) && is_symmetrical(&r->figure);
}

/* Rigs without joint orientations have an unturned pose too, in which the bones point anywhere. So
 * it must stand along +Y, with its arms out to the sides. */
static bool rests_as_oriented(mari_source_reader *r)
{
    if (!rests_in_t_or_a(r, r->motion->unturned_pose)) return false;
    const mari_figure_pose *rest = &r->figure.rest;
    mari_vec3 trunk = mari_pose_segment(rest, MARI_BONE_HIPS, MARI_BONE_HEAD);
    mari_vec3 arm = mari_pose_segment(rest, MARI_BONE_LEFT_UPPER_ARM, MARI_BONE_LEFT_HAND);
    mari_vec3 left = mari_pose_segment(rest, MARI_BONE_RIGHT_UPPER_ARM, MARI_BONE_LEFT_UPPER_ARM);
    return mari_vec3_angle(trunk, MARI_AXIS_Y) < max_asymmetry &&
           mari_vec3_angle(arm, left) < max_arm_slope;
}

static bool rest_at(mari_source_reader *r, float time)
{
    mari_motion_clip_sample(r->local, r->motion->skeleton, r->clip, time);
    return rest_in(r, r->local);
}

/* How far the arms' bones turn from one time to another. */
static float arm_change(mari_source_reader *r, float from, float to)
{
    mari_figure_pose a, b;
    mari_source_joints(&a, r, from);
    mari_source_joints(&b, r, to);
    float sum = 0.0f;
    for (int side = 0; side < 2; side++) {
        mari_limb_bones arm = mari_arm_bones(side);
        sum += mari_quat_angle_between(a.turn[arm.upper], b.turn[arm.upper]) +
               mari_quat_angle_between(a.turn[arm.lower], b.turn[arm.lower]);
    }
    return sum / 4.0f;
}

/* Capture files often open with one frame of T-pose, from which the body jumps into the motion. */
static bool opens_with_calibration(mari_source_reader *r)
{
    float step = r->clip->frame_rate > 0.0f ? 1.0f / r->clip->frame_rate : 0.0f;
    float first = r->first_time;
    if (step == 0.0f || r->last_time - first < 2.0f * step || !rest_at(r, first)) return false;
    float jump = arm_change(r, first, first + step);
    if (jump < min_calibration_jump ||
        jump < calibration_jump_ratio * arm_change(r, first + step, first + 2.0f * step))
        return false;
    r->first_time += step;
    return true;
}

/* COLLADA writes "mixamorig_Hips" for FBX's "mixamorig:Hips". */
static int find_twin(const mari_skeleton *skeleton, const char *name)
{
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        const char *a = name, *b = skeleton->names[joint];
        while (*a && (*a == ':' ? '_' : *a) == (*b == ':' ? '_' : *b)) a++, b++;
        if (!*a && !*b) return joint;
    }
    return MARI_NONE;
}

/* Rotations mean the same only where a limb lies along the same axis of its joint. `r->local` holds
 * a pose of the clip. */
static bool check_same_rig(const mari_source_reader *r, const mari_skeleton *other,
                           const mari_transform *pose, mari_error *error)
{
    for (int i = 0; i < r->figure.bone_count; i++) {
        mari_bone bone = r->figure.bones[i], left = mari_bone_on_left(bone);
        const char *name = r->motion->skeleton->names[r->map->joints[bone]];
        int twin = find_twin(other, name);
        if (twin == MARI_NONE) {
            return mari_fail(
                error, MARI_ERROR_INVALID,
                "the rest file has no joint '%s'; use a file with the same skeleton as the motion",
                name);
        }
        if ((left == MARI_BONE_LEFT_HAND || left == MARI_BONE_LEFT_FOOT) &&
            mari_vec3_angle(pose[twin].translation, r->local[r->map->joints[bone]].translation) >
                max_axis_difference) {
            return mari_fail(error, MARI_ERROR_INVALID,
                             "the joint '%s' has different axes in the rest file; use a file with "
                             "the same skeleton as the motion",
                             name);
        }
    }
    return true;
}

/* The other file may be of a taller character, or in other units, so its pose is resized. */
static bool borrow_rest(mari_source_reader *r, mari_arena *arena, mari_error *error)
{
    const mari_skeleton *skeleton = r->motion->skeleton;
    const mari_motion *other = r->options->rest_motion;
    const mari_transform *pose =
        r->options->rest == MARI_REST_BIND ? other->bind_pose : other->skeleton->rest;
    if (other->clip_count &&
        (r->options->rest == MARI_REST_FRAME ||
         (r->options->rest == MARI_REST_AUTO && other->format == MARI_MOTION_BVH))) {
        mari_transform *frame = MARI_NEW(arena, mari_transform, other->skeleton->joint_count);
        if (!frame) return mari_arena_fail(arena, error);
        mari_motion_clip_sample(frame, other->skeleton, other->clips, r->options->rest_time);
        pose = frame;
    }
    rest_at(r, 0.0f);
    if (!check_same_rig(r, other->skeleton, pose, error)) return false;
    float own_leg = r->figure.leg_length;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        int twin = find_twin(other->skeleton, skeleton->names[joint]);
        r->local[joint] = twin == MARI_NONE ? skeleton->rest[joint] : pose[twin];
    }
    rest_in(r, r->local);
    for (int joint = 0; r->figure.leg_length > 0.0f && joint < skeleton->joint_count; joint++) {
        r->local[joint].translation =
            mari_vec3_scale(r->local[joint].translation, own_leg / r->figure.leg_length);
    }
    rest_in(r, r->local);
    return true;
}

bool mari_source_choose_rest(mari_rest_pose *chosen, mari_source_reader *r,
                             const mari_observer *observer, mari_arena *arena, mari_error *error)
{
    const mari_motion *motion = r->motion;
    float opening = r->first_time;
    bool calibrated = opens_with_calibration(r);
    *chosen = r->options->rest;
    const mari_motion *other = r->options->rest_motion;
    if (*chosen == MARI_REST_BIND && !(other ? other : motion)->bind_pose) {
        return mari_fail(
            error, MARI_ERROR_INVALID,
            "%shas no skin, so it has no bind pose; give the option 'rest' another value",
            other ? "the rest file " : "the motion ");
    }
    if (other) {
        if (*chosen == MARI_REST_AUTO) *chosen = MARI_REST_STATIC;
        return borrow_rest(r, arena, error);
    }
    bool automatic = *chosen == MARI_REST_AUTO;
    if (automatic && calibrated) {
        *chosen = MARI_REST_FRAME;
    } else if (automatic) {
        bool bound = !rests_in_t_or_a(r, motion->skeleton->rest) && motion->bind_pose &&
                     rests_in_t_or_a(r, motion->bind_pose);
        *chosen = bound ? MARI_REST_BIND : MARI_REST_STATIC;
    }
    bool designed = *chosen == MARI_REST_FRAME
                        ? rest_at(r, automatic ? opening : r->options->rest_time)
                        : rests_in_t_or_a(r, *chosen == MARI_REST_BIND ? motion->bind_pose
                                                                       : motion->skeleton->rest);
    if (!designed && automatic && *chosen == MARI_REST_STATIC && motion->unturned_pose) {
        designed = r->rests_unturned = rests_as_oriented(r);
        if (!designed) rest_in(r, motion->skeleton->rest);
    }
    if (!designed && automatic) {
        mari_warn(observer,
                  "%s: the rest pose is not a T-pose or an A-pose, so a T-pose was estimated from "
                  "the motion; if the posture looks wrong, set the option 'rest-file'",
                  r->clip->name);
    }
    return true;
}
