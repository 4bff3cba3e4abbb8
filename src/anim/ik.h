/* What the solvers share. A turn is a rotation in model space about a joint's own position, given
 * as if no joint above had moved, since `model` stays as it was. */
#ifndef MARI_ANIM_IK_H
#define MARI_ANIM_IK_H

#include "math/geometry.h"
#include <marionette/ik.h>

/* Takes an axis of rotation from the joint's frame to model space, under a mirror too. */
mari_quat mari_ik_frame(const mari_transform *local, const mari_mat34 *model, int joint);

void mari_ik_turn(mari_transform *local, const mari_mat34 *model, int joint, mari_quat turn);

/* The signed angle about the axis from one vector to another; 0 when either lies along it. */
float mari_ik_angle_about(mari_vec3 from, mari_vec3 to, mari_vec3 unit_axis);

/* Solves all but the end's rotation. Returns the whole turn that the end received, and in `end`
 * its new position. */
mari_quat mari_ik_bend_limb(mari_transform *local, mari_vec3 *end, const mari_mat34 *model,
                            const mari_ik_limb *limb, const mari_ik_reach *reach);

/* The joint in whose frame `leg->toe` is given. */
static inline int mari_ik_toe_joint(const mari_ik_leg *leg)
{
    return leg->toes > leg->limb.end ? leg->toes : leg->limb.end;
}

#endif
