/* Telling steady travel from sway, and taking it out of the poses. */
#include "retarget/passes/root_motion.h"

#include "body/t_pose.h"
#include "math/elementary.h"

/* Movement that comes and goes within about this long is sway; a step takes half a second. */
static const float sway_seconds = 0.45f;

/* When the sine of its slope is past this, the line of the hips is too steep to give a heading. */
static const float steepest_hips = 0.9f;

/* A clip that stays within this many leg lengths of its start, and this angle, goes nowhere. */
static const float on_the_spot = 0.5f, facing_one_way = 45.0f * MARI_RADIANS_PER_DEGREE;

/* The pelvis over the ground in x and z, and the hips' heading, unwrapped, in y. */
static void trace_path(mari_vec3 *path, const mari_take *take, const mari_figure *figure,
                       mari_mat34 *model)
{
    mari_quat t_from_hips = mari_quat_inverse(
        mari_quat_mul(figure->t_from_rest[MARI_BONE_HIPS], figure->rest.turn[MARI_BONE_HIPS]));
    for (int frame = 0; frame < take->frame_count; frame++) {
        mari_figure_pose joints;
        mari_skeleton_to_model(model, take->avatar->skeleton, mari_take_locals(take, frame));
        mari_figure_read_joints(&joints, figure, model);
        /* The line of the hips keeps its heading through a somersault, and their front through a
         * roll. */
        mari_quat turn = mari_quat_mul(joints.turn[MARI_BONE_HIPS], t_from_hips);
        mari_vec3 left = mari_quat_rotate(turn, MARI_AXIS_X),
                  front = mari_quat_rotate(turn, MARI_AXIS_Z);
        float heading = fabsf(left.y) < steepest_hips ? mari_atan2f(-left.z, left.x)
                                                      : mari_atan2f(front.x, front.z);
        path[frame] = mari_pelvis(joints.at);
        path[frame].y =
            frame ? path[frame - 1].y + mari_wrap_angle(heading - path[frame - 1].y) : heading;
    }
}

/* The value at `frame` of the line that best fits the path around it, so the ends
 * keep their speed. */
static mari_vec3 steady_at(const mari_vec3 *path, int count, int frame, float width)
{
    int reach = (int)(3.0f * width) + 1;
    float sum = 0.0f, first = 0.0f, second = 0.0f;
    mari_vec3 mean = MARI_VEC3_ZERO, trend = MARI_VEC3_ZERO;
    for (int i = mari_max_int(frame - reach, 0); i <= mari_min_int(frame + reach, count - 1); i++) {
        float d = (float)(i - frame), weight = mari_expf(-0.5f * d * d / (width * width));
        mari_vec3 offset = mari_vec3_sub(path[i], path[frame]);
        sum += weight;
        first += weight * d;
        second += weight * d * d;
        mean = mari_vec3_add_scaled(mean, offset, weight);
        trend = mari_vec3_add_scaled(trend, offset, weight * d);
    }
    float determinant = sum * second - first * first;
    if (!(determinant > 1e-9f)) return path[frame];
    return mari_vec3_add_scaled(path[frame],
                                mari_vec3_add_scaled(mari_vec3_scale(mean, second), trend, -first),
                                1.0f / determinant);
}

static void find_open_travel(mari_take *take, const mari_vec3 *path, float leg_length,
                             bool with_heading)
{
    float farthest = 0.0f, most_turn = 0.0f, width = sway_seconds * take->frame_rate;
    for (int frame = 0; frame < take->frame_count; frame++) {
        farthest =
            mari_max(farthest, mari_hypotf(path[frame].x - path[0].x, path[frame].z - path[0].z));
        most_turn = mari_max(most_turn, fabsf(path[frame].y - path[0].y));
    }
    mari_vec3 start = steady_at(path, take->frame_count, 0, width);
    for (int frame = 0; frame < take->frame_count; frame++) {
        mari_vec3 steady = steady_at(path, take->frame_count, frame, width);
        take->travel[frame] =
            mari_floor_move(with_heading && most_turn > facing_one_way ? steady.y - start.y : 0.0f,
                            farthest > on_the_spot * leg_length ? steady : path[0]);
    }
}

/* The cycle, spread evenly: a straight line, or an arc about the point that a turning cycle leaves
 * where it is. It is centred under the body's sway. */
static void find_loop_travel(mari_take *take, const mari_vec3 *path)
{
    int last = take->frame_count - 1;
    float heading = mari_quat_twist_angle(take->cycle.rotation, MARI_AXIS_Y);
    mari_vec3 shift = take->cycle.translation, mean = MARI_VEC3_ZERO;
    for (int frame = 0; frame <= last; frame++) {
        float t = (float)frame / (float)last,
              chord = fabsf(heading) > 1e-3f
                          ? mari_sinf(0.5f * t * heading) / mari_sinf(0.5f * heading)
                          : t;
        mari_quat bearing = mari_quat_from_axis_angle(MARI_AXIS_Y, 0.5f * (t - 1.0f) * heading);
        take->travel[frame] =
            mari_floor_move(t * heading, mari_quat_rotate(bearing, mari_vec3_scale(shift, chord)));
        if (frame == last) break;
        mean = mari_vec3_add_scaled(
            mean, mari_transform_point(mari_transform_inverse(take->travel[frame]), path[frame]),
            1.0f / (float)last);
    }
    for (int frame = 0; frame <= last; frame++)
        take->travel[frame] = mari_transform_mul(take->travel[frame], mari_floor_move(0.0f, mean));
}

static void remove_travel(mari_take *take, const mari_figure *figure, mari_mat34 *model, int frame)
{
    const mari_skeleton *skeleton = take->avatar->skeleton;
    mari_transform *local = mari_take_locals(take, frame),
                   undo = mari_transform_inverse(take->travel[frame]);
    mari_skeleton_to_model(model, skeleton, local);
    for (int i = 0; i < figure->bone_count;
         i++) { /* the hips, and any bone that hangs from outside them */
        int joint = figure->map.joints[figure->bones[i]], parent = skeleton->parents[joint];
        bool carried = false;
        for (int k = 0; k < i; k++)
            carried |=
                mari_skeleton_is_under(skeleton, joint, figure->map.joints[figure->bones[k]]);
        if (carried) continue;
        mari_mat34 moved = mari_mat34_mul(mari_mat34_from_transform(undo), model[joint]);
        if (parent != MARI_NONE) moved = mari_mat34_mul(mari_mat34_inverse(model[parent]), moved);
        local[joint] = mari_transform_from_mat34(moved);
    }
    size_t first = (size_t)frame * (size_t)take->cloth.vertex_count;
    for (size_t v = first; v < first + (size_t)take->cloth.vertex_count; v++) {
        take->cloth.positions[v] = mari_transform_point(undo, take->cloth.positions[v]);
        take->cloth.normals[v] = mari_quat_rotate(undo.rotation, take->cloth.normals[v]);
    }
}

bool mari_take_set_root_motion(mari_take *take, mari_root_motion root_motion, mari_error *error)
{
    if (root_motion == MARI_ROOT_MOTION_KEEP) return true;
    mari_arena arena = mari_arena_begin(&take->arena.allocator, SIZE_MAX);
    mari_vec3 *path = MARI_NEW(&arena, mari_vec3, take->frame_count);
    mari_mat34 *model = MARI_NEW(&arena, mari_mat34, take->avatar->skeleton->joint_count);
    bool done = mari_arena_check(&arena, error);
    if (done) {
        mari_figure figure = mari_avatar_figure(take->avatar);
        trace_path(path, take, &figure, model);
        if (take->loops) {
            find_loop_travel(take, path);
        } else {
            find_open_travel(take, path, figure.leg_length,
                             root_motion == MARI_ROOT_MOTION_EXTRACT);
        }
        for (int frame = 0; frame < take->frame_count; frame++) {
            remove_travel(take, &figure, model, frame);
            /* A source that walks on the spot gets the travel that its feet imply. */
            mari_vec3 *place = &take->travel[frame].translation;
            *place = mari_vec3_add_scaled(*place, take->floor_velocity,
                                          -(float)frame / take->frame_rate);
        }
        take->root_motion = root_motion;
    }
    mari_arena_release(&arena);
    return done;
}
