/* From the world matrices that a skin records to local transforms. */
#ifndef MARI_BODY_BIND_POSE_H
#define MARI_BODY_BIND_POSE_H

#include "asset/motion.h"

typedef struct mari_bound_joint {
    bool known;
    mari_mat34 model;
} mari_bound_joint;

/* `joints` has one for each of the skeleton's, and is overwritten. One that is not known rests on
 * its parent. A pose that is not finite is left out, with a warning. */
bool mari_motion_set_bind_pose(mari_motion *motion, mari_bound_joint *joints,
                               const mari_observer *observer, mari_error *error);

/* Moves a joint's rest to where it was bound, given that place and its parent's in model space.
 * One that was bound at another size was bound in another space, and stays. */
void mari_rest_as_bound(mari_transform *rest, mari_mat34 model, mari_mat34 above);

#endif
