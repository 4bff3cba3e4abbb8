#include "retarget/fit/hands.h"

#include "body/capsules.h"
#include "math/elementary.h"

/* Hand lengths from the wrist to the middle of the palm: along the hand, and below its bone. */
static const float palm_along = 0.65f, palm_below = 0.15f;

/* Hand lengths. The avatar's palm is sought within this radius of that middle, and skin within this
 * depth of the first that is found belongs to the same layer, such as a glove. */
static const float palm_radius = 0.4f, layer_thickness = 0.3f;

/* Cosines between the backs of the hands, at which the palms begin to face each other and fully do.
 */
static const float facing_start_cosine = -0.1f, facing_full_cosine = -0.6f;

mari_hand mari_hand_from_joints(const mari_figure *figure, int side)
{
    mari_bone wrist = mari_bone_on_side(MARI_BONE_LEFT_HAND, side);
    float length = mari_figure_hand_length(figure, side);
    mari_vec3 way = {side == MARI_LEFT ? palm_along : -palm_along, -palm_below, 0.0f};
    return (mari_hand){
        mari_rigid_point(wrist, mari_vec3_add_scaled(figure->t_at[wrist], way, length)), length};
}

/* The avatar's palm is the first layer of skin under the bone there: a cuff may hang lower. */
mari_hand mari_hand_from_skin(const mari_figure *figure, const mari_surface *surface, int side)
{
    mari_hand found = mari_hand_from_joints(figure, side);
    mari_bone wrist = mari_bone_on_side(MARI_BONE_LEFT_HAND, side);
    float below = figure->t_at[wrist].y, palm = below;
    for (int pass = 0; pass < 2; pass++) {
        float first = -INFINITY;
        for (int i = surface->first_patch[wrist]; i < surface->first_patch[wrist + 1]; i++) {
            const mari_skin_point *points = surface->points + surface->patches[i].first_point;
            for (int k = 0; k < surface->patches[i].point_count; k++) {
                mari_vec3 at = points[k].t_at;
                if (at.y > below ||
                    mari_hypotf(at.x - found.palm.t_at.x, at.z - found.palm.t_at.z) >
                        palm_radius * found.length)
                    continue;
                first = mari_max(first, at.y);
                if (pass && at.y > found.palm.t_at.y - layer_thickness * found.length)
                    palm = mari_min(palm, at.y);
            }
        }
        if (!isfinite(first)) return found;
        found.palm.t_at.y = pass ? palm : first;
    }
    return found;
}

mari_vec3 mari_palm_at(const mari_performance *performance, const mari_hand *hand, int frame)
{
    const mari_figure_pose *pose = &performance->poses[frame];
    mari_bone wrist = hand->palm.bones[0];
    mari_vec3 offset = mari_vec3_sub(hand->palm.t_at, performance->figure.t_at[wrist]);
    return mari_vec3_add(pose->at[wrist], mari_quat_rotate(pose->turn[wrist], offset));
}

mari_vec3 mari_palms_facing(const mari_figure_pose *pose)
{
    mari_vec3 left_back = mari_quat_rotate(pose->turn[MARI_BONE_LEFT_HAND], MARI_AXIS_Y);
    mari_vec3 right_back = mari_quat_rotate(pose->turn[MARI_BONE_RIGHT_HAND], MARI_AXIS_Y);
    mari_vec3 way = mari_vec3_normalize(mari_vec3_sub(left_back, right_back), MARI_AXIS_X);
    return mari_vec3_scale(way, mari_smoothstep(facing_start_cosine, facing_full_cosine,
                                                mari_vec3_dot(left_back, right_back)));
}
