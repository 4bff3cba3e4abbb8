/* A character's legs and the ends of its soles, found once for ik_feet.c. */
#include "anim/humanoid.h"
#include "anim/ik.h"
#include "anim/skeleton.h"
#include "anim/skin.h"

/* `heel` and `toe` are in the model at rest. */
static void set_sole(mari_ik_leg *leg, const mari_mat34 *rest, mari_vec3 heel, mari_vec3 toe)
{
    leg->heel = mari_mat34_point(mari_mat34_inverse(rest[leg->limb.end]), heel);
    leg->toe = mari_mat34_point(mari_mat34_inverse(rest[mari_ik_toe_joint(leg)]), toe);
}

static mari_ik_leg leg_at_rest(const mari_skeleton *skeleton, const int *joints, int side)
{
    const mari_mat34 *rest = skeleton->rest_model;
    mari_limb_bones bones = mari_leg_bones(side);
    mari_ik_limb limb = {
        .root = joints[bones.upper], .middle = joints[bones.lower], .end = joints[bones.end]};
    limb.hinge = mari_quat_rotate(
        mari_quat_inverse(mari_ik_frame(skeleton->rest, rest, limb.middle)), MARI_AXIS_X);
    /* Human proportions: the ball of the foot lies an eighth of the hip's height before the ankle,
     * and the sole runs on by 0.45 of that at either end. */
    mari_vec3 ankle = mari_mat34_translation(rest[limb.end]);
    int toes = joints[mari_bone_on_side(MARI_BONE_LEFT_TOES, side)];
    mari_vec3 ball = toes != MARI_NONE
                         ? mari_mat34_translation(rest[toes])
                         : mari_vec3_add_scaled(ankle, MARI_AXIS_Z, rest[limb.root].m[1][3] / 8.0f);
    ankle.y = ball.y = 0.0f;
    mari_ik_leg leg = {.limb = limb};
    if (toes > limb.end && mari_skeleton_is_under(skeleton, toes, limb.end)) leg.toes = toes;
    set_sole(&leg, rest, mari_vec3_lerp(ankle, ball, -0.45f), mari_vec3_lerp(ankle, ball, 1.45f));
    return leg;
}

/* Each of a leg's three bones must hang from the one before. */
static bool has_legs(const mari_skeleton *skeleton, const int *joints)
{
    for (int side = 0; side < 2; side++) {
        mari_limb_bones leg = mari_leg_bones(side);
        const int chain[] = {joints[MARI_BONE_HIPS], joints[leg.upper], joints[leg.lower],
                             joints[leg.end]};
        for (int i = 1; i < MARI_COUNT_OF(chain); i++) {
            int joint = chain[i], above = chain[i - 1];
            if (above == MARI_NONE || joint == MARI_NONE || joint == above) return false;
            if (i > 1 && !mari_skeleton_is_under(skeleton, joint, above)) return false;
        }
    }
    return true;
}

mari_ik_feet mari_ik_feet_defaults(const mari_skeleton *skeleton, const mari_humanoid *humanoid)
{
    mari_ik_feet feet = {.max_step = 0.45f,
                         .max_tilt = 35.0f * MARI_RADIANS_PER_DEGREE,
                         .foot_seconds = 0.1f,
                         .hips_seconds = 0.3f,
                         .look_ahead_seconds = 0.1f};
    if (!humanoid || !has_legs(skeleton, humanoid->joints)) return feet;
    feet.hips = humanoid->joints[MARI_BONE_HIPS];
    feet.leg_count = 2;
    for (int side = 0; side < 2; side++)
        feet.legs[side] = leg_at_rest(skeleton, humanoid->joints, side);
    feet.max_step = 0.5f * fabsf(skeleton->rest_model[feet.legs[0].limb.root].m[1][3]);
    return feet;
}

/* The bounds, at rest, of the skin that mostly follows a foot, and of any of the shin's that lies
 * under the ankle: some rigs give the heel to the shin. */
typedef struct shoe {
    const mari_ik_leg *leg;
    mari_vec3 heel, along; /* `back` and `front` are multiples of `along`, from `heel` */
    float back, front, bottom;
    bool bends; /* its front follows the toes */
} shoe;

static void cover_block(shoe *worn, const mari_skeleton *skeleton, const mari_skin *skin, int index)
{
    const mari_skin_block *block = &skin->blocks[index];
    const mari_skin_vectors *rest = &skin->rest[MARI_SKIN_POSITION][index];
    mari_vec3 sums[MARI_SKIN_BLOCK] = {0};
    float on_leg[MARI_SKIN_BLOCK] = {0}, on_foot[MARI_SKIN_BLOCK] = {0};
    float on_toes[MARI_SKIN_BLOCK] = {0};
    const mari_ik_limb *limb = &worn->leg->limb;
    for (int i = 0; i < block->bind_count; i++) {
        int bind = skin->block_binds[block->first_bind + i], joint = skin->bind_joints[bind];
        if (!mari_skeleton_is_under(skeleton, joint, limb->middle)) continue;
        bool is_foot = mari_skeleton_is_under(skeleton, joint, limb->end);
        bool is_toe = mari_skeleton_is_under(skeleton, joint, mari_ik_toe_joint(worn->leg));
        mari_mat34 model_from_mesh =
            mari_mat34_mul(skeleton->rest_model[joint], skin->joint_from_mesh[bind]);
        for (int lane = 0; lane < MARI_SKIN_BLOCK; lane++) {
            float weight = skin->weights[block->first_weight + i].lanes[lane];
            mari_vec3 point = {rest->x.lanes[lane], rest->y.lanes[lane], rest->z.lanes[lane]};
            sums[lane] =
                mari_vec3_add_scaled(sums[lane], mari_mat34_point(model_from_mesh, point), weight);
            on_leg[lane] += weight;
            if (is_foot) on_foot[lane] += weight;
            if (is_toe) on_toes[lane] += weight;
        }
    }
    for (int lane = 0; lane < MARI_SKIN_BLOCK; lane++) {
        if (!(on_leg[lane] > 0.5f)) continue;
        mari_vec3 point = mari_vec3_scale(sums[lane], 1.0f / on_leg[lane]);
        if (on_foot[lane] <= 0.5f && point.y > skeleton->rest_model[limb->end].m[1][3]) continue;
        float place = mari_vec3_dot(mari_vec3_sub(point, worn->heel), worn->along) /
                      mari_vec3_dot(worn->along, worn->along);
        if (!isfinite(place)) continue;
        if (place > worn->front) worn->bends = on_toes[lane] > 0.5f;
        worn->front = mari_max(worn->front, place);
        worn->back = mari_min(worn->back, place);
        worn->bottom = mari_min(worn->bottom, point.y);
    }
}

void mari_ik_feet_fit_soles(mari_ik_feet *feet, const mari_skeleton *skeleton,
                            const mari_skin *skin)
{
    const mari_mat34 *rest = skeleton->rest_model;
    for (mari_ik_leg *leg = feet->legs; leg < feet->legs + feet->leg_count; leg++) {
        mari_vec3 heel = mari_mat34_point(rest[leg->limb.end], leg->heel);
        mari_vec3 toe = mari_mat34_point(rest[mari_ik_toe_joint(leg)], leg->toe);
        shoe worn = {leg, heel, mari_vec3_sub(toe, heel), INFINITY, -INFINITY, INFINITY, false};
        for (int i = 0; i < skin->block_count; i++) cover_block(&worn, skeleton, skin, i);
        if (!(worn.back < worn.front)) continue;
        heel = mari_vec3_add_scaled(worn.heel, worn.along, worn.back);
        toe = mari_vec3_add_scaled(worn.heel, worn.along, worn.front);
        heel.y = toe.y = worn.bottom;
        if (!worn.bends) leg->toes = 0;
        set_sole(leg, rest, heel, toe);
    }
}
