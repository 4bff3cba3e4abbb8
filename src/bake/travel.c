/* A clip's way over the ground, kept apart from its vertices so that they stay near the origin,
 * where 16 bits are enough. */
#include "bake/baker.h"

#include "math/elementary.h"
#include "math/geometry.h"

/* A clip that keeps its travel but strays less than this, in metres, needs no root. */
static const float least_stray = 1.0f;

/* `last_turn` picks among the angles that mean the same, so that frames can be interpolated. */
static mari_vec4 ground_texel(mari_transform ground, float last_turn)
{
    float turn = 2.0f * mari_atan2f(ground.rotation.y, ground.rotation.w);
    mari_vec3 place = ground.translation;
    return (mari_vec4){place.x, place.y, place.z,
                       last_turn + remainderf(turn - last_turn, 2.0f * MARI_PI)};
}

/* The hips, or for a creature the middle of its joints. `model` is scratch memory. */
static mari_vec3 body_place(mari_mat34 *model, const mari_take *take, int frame)
{
    const mari_avatar *avatar = take->avatar;
    mari_skeleton_to_model(model, avatar->skeleton, mari_take_locals(take, frame));
    int hips = avatar->humanoid.joints[MARI_BONE_HIPS];
    if (hips != MARI_NONE) return mari_mat34_translation(model[hips]);
    mari_vec3 middle = MARI_VEC3_ZERO;
    for (int i = 0; i < avatar->bind_count; i++) {
        mari_vec3 place = mari_mat34_translation(model[avatar->binds[i].joint]);
        middle = mari_vec3_add_scaled(middle, place, 1.0f / (float)avatar->bind_count);
    }
    return middle;
}

bool mari_baker_split_travel(mari_vec4 *roots, mari_vec4 *travels, mari_baker *baker, int clip)
{
    const mari_take *take = baker->takes[clip];
    mari_mat34 *model = MARI_NEW(&baker->scratch, mari_mat34, take->avatar->skeleton->joint_count);
    if (!mari_baker_check(baker)) return false;
    bool kept = take->root_motion == MARI_ROOT_MOTION_KEEP, moves_root = false;
    mari_vec3 start = body_place(model, take, 0);
    mari_transform unplace = mari_transform_inverse(take->placement);
    for (int frame = 0; frame < take->frame_count; frame++) {
        mari_transform travel = take->travel[frame];
        if (kept) {
            mari_vec3 moved = mari_vec3_sub(body_place(model, take, frame), start);
            travel.translation = mari_vec3_reject(moved, MARI_AXIS_Y);
        }
        travel = mari_transform_mul(take->placement, mari_transform_mul(travel, unplace));
        travels[frame] = ground_texel(travel, frame > 0 ? travels[frame - 1].w : 0.0f);
        moves_root |= kept ? mari_vec3_length(travel.translation) > least_stray
                           : take->root_motion == MARI_ROOT_MOTION_EXTRACT;
    }
    for (int frame = 0; moves_root && frame < take->frame_count; frame++) {
        roots[frame] = travels[frame];
    }
    baker->bake->clips[clip].moves_root = moves_root;
    return true;
}
