/* A humanoid reduced to its bones, with the rig's own joint axes taken out. All retargeting works
 * on figures: there, no turn at all is the T-pose, whatever the rig and its rest pose. */
#ifndef MARI_BODY_FIGURE_H
#define MARI_BODY_FIGURE_H

#include "anim/humanoid.h"
#include "anim/skeleton.h"
#include "math/geometry.h"

typedef struct mari_figure_pose {
    mari_quat turn[MARI_BONE_COUNT]; /* in model space, away from the T-pose */
    mari_vec3 at[MARI_BONE_COUNT];
} mari_figure_pose;

typedef struct mari_figure {
    mari_humanoid map;
    int bone_count;
    mari_bone bones[MARI_BONE_COUNT]; /* those mapped, each after its parent */
    int parents[MARI_BONE_COUNT];     /* the bone that carries each; MARI_NONE for the hips */
    mari_figure_pose rest;            /* the joints' own rotations and places in the rest pose */
    mari_quat t_from_rest[MARI_BONE_COUNT]; /* in model space */
    mari_vec3 t_at[MARI_BONE_COUNT];
    float leg_length; /* hip joint to ankle */
} mari_figure;

static inline bool mari_figure_has(const mari_figure *figure, mari_bone bone)
{
    return figure->map.joints[bone] != MARI_NONE;
}

static inline float mari_figure_limb_length(const mari_figure *figure, mari_limb_bones limb)
{
    return mari_vec3_distance(figure->t_at[limb.upper], figure->t_at[limb.lower]) +
           mari_vec3_distance(figure->t_at[limb.lower], figure->t_at[limb.end]);
}

static inline mari_vec3 mari_pose_segment(const mari_figure_pose *pose, mari_bone from,
                                          mari_bone to)
{
    return mari_vec3_sub(pose->at[to], pose->at[from]);
}

/* Half way between the two hip joints. */
static inline mari_vec3 mari_pelvis(const mari_vec3 *at)
{
    return mari_vec3_lerp(at[MARI_BONE_LEFT_UPPER_LEG], at[MARI_BONE_RIGHT_UPPER_LEG], 0.5f);
}

/* The turn of `bone` as `carrier` sees it. */
static inline mari_quat mari_pose_relative(const mari_figure_pose *pose, mari_bone carrier,
                                           mari_bone bone)
{
    return mari_quat_mul(mari_quat_inverse(pose->turn[carrier]), pose->turn[bone]);
}

/* The angle by which a bone has tipped what is level in the T-pose, such as a sole. */
static inline float mari_pose_tilt(const mari_figure_pose *pose, mari_bone bone)
{
    return mari_vec3_angle(mari_quat_rotate(pose->turn[bone], MARI_AXIS_Y), MARI_AXIS_Y);
}

/* A figure whose rest pose is `model`, taken for now to be its T-pose. */
mari_figure mari_figure_make(const mari_skeleton *skeleton, const mari_humanoid *map,
                             const mari_mat34 *model);

/* Whether the fingers' knuckles hang from the forearm itself. The hand's joint is then a knuckle
 * too, which gives the hand a place but not a turn. */
bool mari_figure_lacks_wrist(const mari_figure *figure, const mari_skeleton *skeleton, int side);

/* The joints' own rotations and places, as `rest` has them. */
void mari_figure_read_joints(mari_figure_pose *joints, const mari_figure *figure,
                             const mari_mat34 *model);

mari_figure_pose mari_figure_t_pose(const mari_figure *figure);

/* Sets every place but the hips' from the turns. */
void mari_figure_place(mari_figure_pose *pose, const mari_figure *figure);

/* Turns a bone in model space, and all that it carries. Leaves the places as they are. */
void mari_figure_turn(mari_figure_pose *pose, const mari_figure *figure, mari_bone bone,
                      mari_quat turn);

/* The same, by whatever gives the bone that turn. */
static inline void mari_figure_turn_to(mari_figure_pose *pose, const mari_figure *figure,
                                       mari_bone bone, mari_quat turn)
{
    mari_figure_turn(pose, figure, bone, mari_quat_mul(turn, mari_quat_inverse(pose->turn[bone])));
}

/* Moves a whole pose by a transform of uniform scale. */
void mari_figure_move(mari_figure_pose *pose, const mari_figure *figure, mari_transform by);

/* Poses a skeleton, whose other joints keep the transforms that `local` has. `model` is scratch
 * for one matrix a joint. */
void mari_figure_to_local(mari_transform *local, mari_mat34 *model, const mari_figure *figure,
                          const mari_skeleton *skeleton, const mari_figure_pose *pose);

/* The way back. */
void mari_figure_from_local(mari_figure_pose *pose, mari_mat34 *model, const mari_figure *figure,
                            const mari_skeleton *skeleton, const mari_transform *local);

#endif
