/* The rotation copy from one figure to another. */
#include "retarget/source/performance.h"

/* A spine bone that stands in for several of the source's takes their mean turn. */
static mari_quat copied_turn(const mari_figure *target, const mari_figure *source,
                             const mari_figure_pose *from, mari_bone bone)
{
    mari_quat turn = from->turn[bone];
    if (!mari_bone_is_spine(bone)) return turn;
    float count = 1.0f;
    for (mari_bone next = mari_bone_after(bone);
         mari_bone_is_spine(next) && !mari_figure_has(target, next); next = mari_bone_after(next)) {
        if (mari_figure_has(source, next))
            turn = mari_quat_slerp(turn, from->turn[next], 1.0f / ++count);
    }
    return turn;
}

bool mari_performance_copy(mari_performance *target, const mari_performance *source, float lift,
                           mari_arena *arena)
{
    mari_figure figure = target->figure;
    *target = *source;
    target->figure = figure;
    target->poses = MARI_NEW(arena, mari_figure_pose, source->frame_count);
    for (int frame = 0; target->poses && frame < source->frame_count; frame++) {
        const mari_figure_pose *from = &source->poses[frame];
        mari_figure_pose *pose = &target->poses[frame];
        for (int i = 0; i < figure.bone_count; i++) {
            mari_bone bone = figure.bones[i];
            int parent = figure.parents[bone];
            if (mari_figure_has(&source->figure, bone)) {
                pose->turn[bone] = copied_turn(&figure, &source->figure, from, bone);
            } else { /* as it rests on its parent */
                mari_quat parent_turn =
                    mari_quat_mul(pose->turn[parent], figure.t_from_rest[parent]);
                pose->turn[bone] =
                    mari_quat_mul(parent_turn, mari_quat_inverse(figure.t_from_rest[bone]));
            }
        }
        mari_figure_place(pose, &figure);
        pose->at[MARI_BONE_HIPS] = mari_vec3_sub(mari_pelvis(from->at), mari_pelvis(pose->at));
        pose->at[MARI_BONE_HIPS].y += lift;
        mari_figure_place(pose, &figure);
    }
    return target->poses != NULL;
}
