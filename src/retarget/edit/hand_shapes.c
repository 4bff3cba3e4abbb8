/* Hand shapes, for a left hand in the T-pose: its fingers along +X, its palm down, and its thumb
 * half way to +Z. */
#include "retarget/edit/posing.h"

/* Degrees: towards the thumb's side, and then the curl of each link from the palm. */
typedef struct finger_shape {
    float spread, curls[MARI_FINGER_BONES];
} finger_shape;

/* clang-format off */
#define CURLED {0, {85, 100, 60}}
#define THUMB_ACROSS {{0.83f, -0.42f, 0.36f}, {0.84f, -0.36f, -0.4f}, {0.5f, 0.05f, -0.86f}}

static const struct {
    mari_vec3 thumb[MARI_FINGER_BONES]; /* the direction of each link */
    finger_shape fingers[MARI_FINGER_COUNT - 1];
} shapes[MARI_HAND_SHAPE_COUNT] = {
    [MARI_HAND_FIST] = {THUMB_ACROSS, {CURLED, CURLED, CURLED, CURLED}},
    [MARI_HAND_OPEN] = {{{0.66f, -0.1f, 0.75f}, {0.64f, -0.05f, 0.77f}, {0.6f, 0, 0.8f}},
                        {{9, {0, 2, 2}}, {1, {0, 2, 2}}, {-7, {0, 2, 2}}, {-17, {0, 2, 2}}}},
    [MARI_HAND_POINT] = {THUMB_ACROSS, {{2, {3, 3, 2}}, CURLED, CURLED, CURLED}},
    [MARI_HAND_GRIP] = {{{0.7f, -0.6f, 0.38f}, {0.86f, -0.5f, -0.1f}, {0.88f, 0.05f, -0.47f}},
                        {{0, {45, 70, 40}}, {0, {55, 72, 40}}, {0, {60, 72, 40}}, {0, {65, 68, 40}}}},
    [MARI_HAND_PEACE] = {THUMB_ACROSS, {{13, {0, 0, 0}}, {-10, {0, 0, 0}}, CURLED, CURLED}},
    [MARI_HAND_RELAXED] = {{{0.8f, -0.28f, 0.53f}, {0.92f, -0.26f, 0.3f}, {0.96f, -0.26f, 0.1f}},
                           {{3, {12, 18, 10}}, {0, {17, 25, 12}}, {-2, {21, 30, 14}}, {-5, {25, 33, 16}}}},
};
/* clang-format on */

/* The turn of each link of a finger, as the hand sees it. */
static void find_turns(mari_quat turns[MARI_FINGER_BONES], mari_hand_shape shape, int finger)
{
    mari_quat turn = mari_quat_identity();
    if (finger == MARI_THUMB) {
        mari_vec3 from = mari_vec3_normalize((mari_vec3){1.0f, 0.0f, 1.0f}, MARI_AXIS_X);
        for (int link = 0; link < MARI_FINGER_BONES; link++) {
            mari_vec3 to = mari_vec3_normalize(shapes[shape].thumb[link], from);
            turns[link] = turn = mari_quat_mul(mari_quat_between(from, to), turn);
            from = to;
        }
        return;
    }
    const finger_shape *own = &shapes[shape].fingers[finger - MARI_INDEX_FINGER];
    turn = mari_quat_from_axis_angle(MARI_AXIS_Y, -own->spread * MARI_RADIANS_PER_DEGREE);
    for (int link = 0; link < MARI_FINGER_BONES; link++) {
        float curl = own->curls[link] * MARI_RADIANS_PER_DEGREE;
        turns[link] = turn = mari_quat_mul(turn, mari_quat_from_axis_angle(MARI_AXIS_Z, -curl));
    }
}

void mari_pose_shape_hand(mari_figure_pose *pose, const mari_figure *figure, int side,
                          mari_hand_shape shape, float weight)
{
    const mari_figure_pose before = *pose;
    for (int finger = 0; finger < MARI_FINGER_COUNT; finger++) {
        mari_quat turns[MARI_FINGER_BONES], carrier_turn = mari_quat_identity();
        find_turns(turns, shape, finger);
        mari_bone carrier = mari_arm_bones(side).end;
        for (int link = 0; link < MARI_FINGER_BONES; link++) {
            mari_bone bone = mari_finger_bone(side, finger, link);
            if (!mari_figure_has(figure, bone)) continue;
            mari_quat goal = mari_quat_mul(mari_quat_inverse(carrier_turn), turns[link]);
            if (side == MARI_RIGHT) goal = mari_quat_mirror(goal);
            pose->turn[bone] = mari_quat_mul(
                pose->turn[carrier],
                mari_quat_slerp(mari_pose_relative(&before, carrier, bone), goal, weight));
            carrier = bone;
            carrier_turn = turns[link];
        }
    }
    mari_figure_place(pose, figure);
}
