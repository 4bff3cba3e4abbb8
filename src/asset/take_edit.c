/* A caller's changes to a take. Each is checked whole before any of it is stored, so that writers
 * can trust a take whoever filled it. */
#include "asset/take.h"

#include "anim/events.h"
#include "base/number.h"
#include "base/text.h"
#include "math/geometry.h"
#include <string.h>

/* Squares of numbers up to this, and sums of them, still fit a float. */
static const float largest_number = 1e9f;

/* What rounding may leave in a value that should be 0 or 1. */
static const float rounding = 1e-5f;

/* Below this squared length a quaternion has no direction. */
static const float least_length_sq = 1e-12f;

static bool is_usable(float value)
{
    return fabsf(value) <= largest_number;
}

static bool is_usable_vector(mari_vec3 v)
{
    return is_usable(v.x) && is_usable(v.y) && is_usable(v.z);
}

static bool is_usable_rotation(mari_quat q)
{
    return is_usable_vector(mari_quat_vector(q)) && is_usable(q.w) &&
           mari_quat_dot(q, q) > least_length_sq;
}

/* A rotation of unit length keeps its bits, so that storing what was read changes nothing. */
static mari_quat of_unit_length(mari_quat q)
{
    return fabsf(mari_quat_dot(q, q) - 1.0f) <= rounding ? q : mari_quat_normalize(q);
}

static bool is_heading(mari_quat q)
{
    if (!is_usable_rotation(q)) return false;
    q = of_unit_length(q);
    return fabsf(q.x) <= rounding && fabsf(q.z) <= rounding;
}

static bool check_frame(const mari_take *take, int frame, mari_error *error)
{
    return (frame >= 0 && frame < take->frame_count) ||
           mari_fail(error, MARI_ERROR_INVALID, "there is no frame %d; the take has frames 0 to %d",
                     frame, take->frame_count - 1);
}

static bool check_weights(const float *weights, int count, const char *of, mari_error *error)
{
    for (int i = 0; i < count; i++) {
        if (is_usable(weights[i])) continue;
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the weight of %s %d is not a number, or is too large", of, i);
    }
    return true;
}

/* The take outlives a refused edit, so its arena must not remember the refusal. */
static bool check_memory(mari_take *take, mari_error *error)
{
    bool granted = mari_arena_check(&take->arena, error);
    take->arena.failure = MARI_OK;
    return granted;
}

bool mari_take_set_name(mari_take *take, const char *name, mari_error *error)
{
    if (!name) name = "";
    if (!mari_utf8_is_valid(name, strlen(name)))
        return mari_fail(error, MARI_ERROR_INVALID, "the name of a take must be UTF-8");
    const char *copy = mari_arena_string(&take->arena, name);
    if (!check_memory(take, error)) return false;
    take->name = copy;
    return true;
}

void mari_take_set_loops(mari_take *take, bool loops)
{
    take->loops = loops && take->frame_count > 1;
}

static bool is_usable_matrix(const mari_mat34 *matrix)
{
    bool usable = true;
    for (int column = 0; column < 4; column++)
        usable &= is_usable_vector(mari_mat34_column(*matrix, column));
    return usable;
}

/* `pose` receives `local` with rotations of unit length. Scales multiply down the skeleton, so it
 * is checked in model space too. */
static bool check_pose(mari_transform *pose, mari_mat34 *model, const mari_skeleton *skeleton,
                       const mari_transform *local, mari_error *error)
{
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (!is_usable_rotation(local[joint].rotation)) {
            return mari_fail(error, MARI_ERROR_INVALID,
                             "the rotation of joint %d (\"%s\") is not a number, or has a length "
                             "far from 1",
                             joint, skeleton->names[joint]);
        }
        pose[joint] = local[joint];
        pose[joint].rotation = of_unit_length(local[joint].rotation);
    }
    mari_skeleton_to_model(model, skeleton, pose);
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (is_usable_vector(pose[joint].translation) && is_usable_vector(pose[joint].scale) &&
            is_usable_matrix(&model[joint])) {
            continue;
        }
        return mari_fail(
            error, MARI_ERROR_INVALID,
            "the position or scale of joint %d (\"%s\") is not a number, or is too large", joint,
            skeleton->names[joint]);
    }
    return true;
}

bool mari_take_set_pose(mari_take *take, int frame, const mari_transform *local, mari_error *error)
{
    if (!check_frame(take, frame, error)) return false;
    const mari_skeleton *skeleton = take->avatar->skeleton;
    mari_arena arena = mari_arena_begin(&take->arena.allocator, SIZE_MAX);
    mari_transform *pose = MARI_NEW(&arena, mari_transform, skeleton->joint_count);
    mari_mat34 *model = MARI_NEW(&arena, mari_mat34, skeleton->joint_count);
    bool done = mari_arena_check(&arena, error) && check_pose(pose, model, skeleton, local, error);
    if (done)
        memcpy(mari_take_locals(take, frame), pose, (size_t)skeleton->joint_count * sizeof *pose);
    mari_arena_release(&arena);
    return done;
}

static void drive_morphs(mari_take *take, int first_frame, int frame_count)
{
    const mari_avatar *avatar = take->avatar;
    mari_expressions_to_morphs(mari_take_morphs(take, first_frame), avatar->morph_count,
                               avatar->expressions, avatar->expression_count,
                               mari_take_expressions(take, first_frame), frame_count);
}

bool mari_take_set_expression_weights(mari_take *take, int frame, const float *weights,
                                      mari_error *error)
{
    int count = take->avatar->expression_count;
    if (!check_frame(take, frame, error) || !check_weights(weights, count, "expression", error))
        return false;
    float *stored = mari_take_expressions(take, frame);
    for (int i = 0; i < count; i++) stored[i] = mari_clamp(weights[i], 0.0f, 1.0f);
    drive_morphs(take, frame, 1);
    return true;
}

bool mari_take_set_morph_weights(mari_take *take, int frame, const float *weights,
                                 mari_error *error)
{
    int count = take->avatar->morph_count;
    if (!check_frame(take, frame, error) || !check_weights(weights, count, "morph target", error))
        return false;
    float *stored = mari_take_morphs(take, frame);
    for (int i = 0; i < count; i++) stored[i] = weights[i];
    return true;
}

bool mari_take_set_gaze(mari_take *take, const mari_gaze_angles *angles, mari_error *error)
{
    for (int frame = 0; frame < take->frame_count; frame++) {
        if (is_usable(angles[frame].yaw) && is_usable(angles[frame].pitch)) continue;
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the gaze at frame %d is not a number, or is too large", frame);
    }
    if (!take->gaze) take->gaze = MARI_NEW(&take->arena, mari_gaze_angles, take->frame_count);
    if (!check_memory(take, error)) return false;
    memmove(take->gaze, angles, (size_t)take->frame_count * sizeof *angles);
    const mari_avatar *avatar = take->avatar;
    mari_gaze gaze = mari_gaze_bind(&avatar->gaze, avatar->skeleton, &avatar->humanoid,
                                    avatar->expressions, avatar->expression_count);
    mari_gaze_apply(take->locals, take->expressions, &gaze, take->gaze, take->frame_count);
    if (gaze.desc.kind == MARI_GAZE_EXPRESSIONS) drive_morphs(take, 0, take->frame_count);
    return true;
}

static bool check_event(const mari_take *take, const mari_event *event, int index,
                        mari_error *error)
{
    if (!event->name || !event->name[0] || !mari_utf8_is_valid(event->name, strlen(event->name)))
        return mari_fail(error, MARI_ERROR_INVALID, "event %d needs a name in UTF-8", index);
    float duration = mari_take_duration(take);
    if (event->time >= 0.0f && event->time <= duration * (1.0f + rounding)) return true;
    return mari_fail(error, MARI_ERROR_INVALID, "event %d (\"%s\") needs a time from 0 to %s s",
                     index, event->name, mari_number_shortest(duration).text);
}

bool mari_take_set_events(mari_take *take, const mari_event *events, int event_count,
                          mari_error *error)
{
    if (event_count < 0)
        return mari_fail(error, MARI_ERROR_INVALID, "%d is not a valid number of events",
                         event_count);
    for (int i = 0; i < event_count; i++)
        if (!check_event(take, &events[i], i, error)) return false;
    mari_event *sorted =
        mari_events_sorted_copy(&take->arena, events, event_count, mari_take_duration(take));
    if (!check_memory(take, error)) return false;
    take->events = sorted;
    take->event_count = event_count;
    return true;
}

bool mari_take_set_travel(mari_take *take, mari_root_motion root_motion,
                          const mari_transform *travel, mari_error *error)
{
    if ((unsigned)root_motion > MARI_ROOT_MOTION_EXTRACT)
        return mari_fail(error, MARI_ERROR_INVALID, "%d is not a valid kind of root motion",
                         (int)root_motion);
    if (travel && root_motion == MARI_ROOT_MOTION_KEEP) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "a take that keeps its root motion in the poses has no travel; give NULL, "
                         "or another kind of root motion");
    }
    for (int frame = 0; travel && frame < take->frame_count; frame++) {
        mari_vec3 place = travel[frame].translation;
        if (is_usable_vector(place) && fabsf(place.y) <= rounding &&
            is_heading(travel[frame].rotation)) {
            continue;
        }
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the travel at frame %d must have a position whose y is 0, and a rotation "
                         "about +Y only",
                         frame);
    }
    for (int frame = 0; frame < take->frame_count; frame++) {
        mari_transform ground = mari_transform_identity();
        if (travel) {
            ground.translation = travel[frame].translation;
            ground.rotation = of_unit_length(travel[frame].rotation);
        }
        take->travel[frame] = ground;
    }
    take->root_motion = root_motion;
    return true;
}

bool mari_take_set_placement(mari_take *take, mari_transform placement, mari_error *error)
{
    mari_vec3 scale = placement.scale;
    bool uniform = scale.x == scale.y && scale.z == scale.y;
    if (!is_usable_vector(placement.translation) || !is_heading(placement.rotation) || !uniform ||
        !(scale.y > 0.0f) || !is_usable(scale.y) || !is_usable(1.0f / scale.y)) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "a placement needs a finite offset, a rotation about +Y only, and the "
                         "same scale above 0 on all three axes");
    }
    placement.rotation = of_unit_length(placement.rotation);
    take->placement = placement;
    return true;
}
