/* From the world matrices that a skin records to a motion's bind pose. */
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

#endif
