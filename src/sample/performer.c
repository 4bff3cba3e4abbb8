#include "sample/performer.h"

#include "math/euler.h"
#include "sample/sample.h"
#include <marionette/ik.h>

/* 1.75 m tall, and seven and a half heads. */
static const mari_vec3 bones[MARI_BONE_COUNT] = {
    [MARI_BONE_HIPS] = {0.0f, 0.97f, 0.0f},
    [MARI_BONE_SPINE] = {0.0f, 1.07f, 0.0f},
    [MARI_BONE_CHEST] = {0.0f, 1.19f, 0.0f},
    [MARI_BONE_UPPER_CHEST] = {0.0f, 1.32f, 0.0f},
    [MARI_BONE_NECK] = {0.0f, 1.49f, 0.0f},
    [MARI_BONE_HEAD] = {0.0f, 1.59f, 0.0f},
    [MARI_BONE_LEFT_SHOULDER] = {0.04f, 1.44f, 0.0f},
    [MARI_BONE_LEFT_UPPER_ARM] = {0.185f, 1.43f, 0.0f},
    [MARI_BONE_LEFT_LOWER_ARM] = {0.475f, 1.43f, 0.0f},
    [MARI_BONE_LEFT_HAND] = {0.735f, 1.43f, 0.0f},
    [MARI_BONE_LEFT_UPPER_LEG] = {0.09f, 0.92f, 0.0f},
    [MARI_BONE_LEFT_LOWER_LEG] = {0.09f, 0.50f, 0.0f},
    [MARI_BONE_LEFT_FOOT] = {0.09f, 0.08f, 0.0f},
    [MARI_BONE_LEFT_TOES] = {0.09f, 0.02f, 0.135f},
};
static const float hand_length = 0.185f, heel_length = 0.055f;

static const mari_expression expressions[MARI_FACE_COUNT] = {
    [MARI_FACE_HAPPY] = {.name = "happy", .group = MARI_EXPRESSION_GROUP_NONE},
    [MARI_FACE_RELAXED] = {.name = "relaxed", .group = MARI_EXPRESSION_GROUP_NONE},
    [MARI_FACE_BLINK] = {.name = "blink", .group = MARI_EXPRESSION_GROUP_BLINK},
};

mari_avatar *mari_performer_create(mari_error *error)
{
    mari_load_options options = mari_load_defaults();
    mari_avatar *avatar = mari_avatar_create(&options, error);
    if (!avatar) return NULL;
    avatar->expression_count = MARI_FACE_COUNT;
    avatar->expressions = MARI_COPY(&avatar->arena, mari_expression, expressions, MARI_FACE_COUNT);
    avatar->meshes = MARI_NEW(&avatar->arena, mari_mesh, 0);
    mari_rig rig;
    mari_rig_begin(&rig, &avatar->arena, bones, hand_length);
    if (mari_rig_finish(avatar, &rig, error)) return avatar;
    mari_avatar_destroy(avatar);
    return NULL;
}

/* Rolls about Z, then pitches about X, then yaws about Y. */
static mari_quat turn(float x, float y, float z)
{
    return mari_quat_from_euler((const double[]){x, y, z}, (mari_euler_order){{1, 0, 2}});
}

static mari_quat on_side(mari_quat left, int side)
{
    return side == MARI_RIGHT ? mari_quat_mirror(left) : left;
}

mari_foot_pose mari_foot_on_floor(float x, float z, float pitch, float splay)
{
    mari_vec3 ankle = bones[MARI_BONE_LEFT_FOOT];
    mari_vec3 pivot = pitch > 0.0f ? mari_vec3_sub(bones[MARI_BONE_LEFT_TOES], ankle)
                                   : (mari_vec3){0.0f, -ankle.y, -heel_length};
    mari_vec3 rocked = mari_vec3_sub(mari_quat_rotate(turn(0.0f, splay, 0.0f), pivot),
                                     mari_quat_rotate(turn(pitch, splay, 0.0f), pivot));
    return (mari_foot_pose){mari_vec3_add((mari_vec3){x, ankle.y, z}, rocked), pitch, splay,
                            mari_max(pitch, 0.0f)};
}

typedef struct poser {
    mari_transform *local;
    const int *joints;
    int side;
} poser;

static int joint_of(const poser *p, mari_bone left_bone)
{
    return p->joints[mari_bone_on_side(left_bone, p->side)];
}

static void set(const poser *p, mari_bone left_bone, mari_quat rotation)
{
    p->local[joint_of(p, left_bone)].rotation = on_side(rotation, p->side);
}

/* Shares the way from one turn to another evenly among a run of bones. */
static void bend_spine(const poser *p, const mari_bone *run, int count, mari_quat from,
                       mari_quat to)
{
    mari_quat whole = mari_quat_mul(mari_quat_inverse(from), to);
    mari_quat share = mari_quat_power(whole, 1.0f / (float)count);
    for (int i = 0; i < count; i++) p->local[p->joints[run[i]]].rotation = share;
}

static void pose_trunk(const poser *p, const mari_body_pose *pose)
{
    mari_quat hips = turn(pose->hips_turn.x, pose->hips_turn.y, pose->hips_turn.z);
    mari_quat chest = turn(pose->chest_turn.x, pose->chest_turn.y, pose->chest_turn.z);
    mari_quat head = turn(pose->head_turn.x, pose->head_turn.y, pose->head_turn.z);
    mari_transform *root = &p->local[p->joints[MARI_BONE_HIPS]];
    root->translation = mari_vec3_add(root->translation, pose->shift);
    root->rotation = hips;
    static const mari_bone back[] = {MARI_BONE_SPINE, MARI_BONE_CHEST, MARI_BONE_UPPER_CHEST};
    static const mari_bone neck[] = {MARI_BONE_NECK, MARI_BONE_HEAD};
    bend_spine(p, back, MARI_COUNT_OF(back), hips, chest);
    bend_spine(p, neck, MARI_COUNT_OF(neck), chest, head);
}

static void pose_fingers(const poser *p, const mari_arm_pose *arm)
{
    static const float knuckle_shares[MARI_FINGER_BONES] = {0.85f, 1.15f, 0.75f};
    static const float fan[MARI_FINGER_COUNT] = {0.0f, -1.0f, -0.1f, 0.7f, 1.6f};
    const mari_vec3 thumb_hinge = {0.5f, 0.707107f, -0.5f}; /* folds it across the palm */
    for (int finger = 0; finger < MARI_FINGER_COUNT; finger++) {
        for (int k = 0; k < MARI_FINGER_BONES; k++) {
            float curl = arm->curls[finger] * knuckle_shares[k];
            set(p, mari_finger_bone(MARI_LEFT, finger, k),
                finger == MARI_THUMB
                    ? mari_quat_from_axis_angle(thumb_hinge, curl * MARI_RADIANS_PER_DEGREE)
                    : turn(0.0f, k == 0 ? arm->spread * fan[finger] : 0.0f, -curl));
        }
    }
}

static void pose_arm(const poser *p, const mari_arm_pose *arm)
{
    set(p, MARI_BONE_LEFT_SHOULDER, turn(0.0f, -arm->reach, arm->shrug));
    set(p, MARI_BONE_LEFT_UPPER_ARM,
        mari_quat_mul(turn(-arm->swing, 0.0f, arm->lift - 90.0f - arm->shrug),
                      turn(-arm->roll, 0.0f, 0.0f)));
    set(p, MARI_BONE_LEFT_LOWER_ARM, turn(0.0f, -arm->elbow, 0.0f));
    set(p, MARI_BONE_LEFT_HAND,
        mari_quat_mul(turn(-arm->twist, 0.0f, 0.0f), turn(0.0f, -arm->wag, -arm->bend)));
    pose_fingers(p, arm);
}

static void pose_leg(const poser *p, const mari_mat34 *model, const mari_foot_pose *foot)
{
    mari_ik_limb leg = {joint_of(p, MARI_BONE_LEFT_UPPER_LEG),
                        joint_of(p, MARI_BONE_LEFT_LOWER_LEG), joint_of(p, MARI_BONE_LEFT_FOOT),
                        MARI_AXIS_X};
    mari_vec3 ahead = mari_quat_rotate(turn(0.0f, 0.4f * foot->splay, 0.0f), MARI_AXIS_Z);
    mari_ik_reach reach = mari_ik_reach_defaults();
    reach.target = mari_point_on_side(foot->ankle, p->side);
    reach.pole = mari_vec3_add(mari_mat34_translation(model[leg.middle]),
                               mari_vec3_scale(mari_point_on_side(ahead, p->side), 2.0f));
    reach.end_rotation = on_side(turn(foot->pitch, foot->splay, 0.0f), p->side);
    reach.pole_weight = reach.end_rotation_weight = 1.0f;
    mari_ik_solve_two_bone(p->local, model, &leg, &reach);
    set(p, MARI_BONE_LEFT_TOES, turn(-foot->toe_bend, 0.0f, 0.0f));
}

/* The elbow hangs down and out, and the hand points away from it. */
static void grip_staff(const poser *p, const mari_mat34 *model, const mari_staff_pose *staff)
{
    const mari_vec3 fist = {0.085f, -0.028f, 0.0f}, elbow = {0.3f, -0.2f, -0.02f};
    mari_mat34 chest = model[p->joints[MARI_BONE_UPPER_CHEST]];
    mari_vec3 grip =
        mari_vec3_add_scaled(staff->grip, staff->way, p->side == MARI_LEFT ? staff->spread : 0.0f);
    mari_vec3 pole = mari_mat34_point(chest, mari_point_on_side(elbow, p->side));
    mari_vec3 z = mari_mat34_vector(chest, staff->way);
    grip = mari_mat34_point(chest, grip);
    mari_vec3 x = mari_vec3_normalize(mari_vec3_reject(mari_vec3_sub(grip, pole), z), MARI_AXIS_Z);
    if (p->side == MARI_RIGHT) x = mari_vec3_negate(x);
    mari_vec3 y = mari_vec3_cross(z, x);
    mari_mat34 hand = {{{x.x, y.x, z.x, 0.0f}, {x.y, y.y, z.y, 0.0f}, {x.z, y.z, z.z, 0.0f}}};
    mari_ik_limb arm = {joint_of(p, MARI_BONE_LEFT_UPPER_ARM),
                        joint_of(p, MARI_BONE_LEFT_LOWER_ARM),
                        joint_of(p, MARI_BONE_LEFT_HAND),
                        {0.0f, p->side == MARI_LEFT ? -1.0f : 1.0f, 0.0f}};
    mari_ik_reach reach = mari_ik_reach_defaults();
    reach.target = mari_vec3_sub(grip, mari_mat34_vector(hand, mari_point_on_side(fist, p->side)));
    reach.pole = pole;
    reach.end_rotation = mari_transform_from_mat34(hand).rotation;
    reach.pole_weight = reach.end_rotation_weight = 1.0f;
    mari_ik_solve_two_bone(p->local, model, &arm, &reach);
}

void mari_performer_pose(mari_transform *local, const mari_avatar *performer,
                         const mari_body_pose *pose)
{
    poser p = {local, performer->humanoid.joints, MARI_LEFT};
    pose_trunk(&p, pose);
    mari_mat34 model[MARI_RIG_MAX_JOINTS];
    mari_skeleton_to_model(model, performer->skeleton, local);
    for (; p.side <= MARI_RIGHT; p.side++) {
        pose_arm(&p, &pose->arms[p.side]);
        pose_leg(&p, model, &pose->feet[p.side]);
    }
    if (!pose->staff.held) return;
    mari_skeleton_to_model(model, performer->skeleton, local);
    for (p.side = MARI_LEFT; p.side <= MARI_RIGHT; p.side++) grip_staff(&p, model, &pose->staff);
}
