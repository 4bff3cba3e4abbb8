/* The inside of a skeleton. */
#ifndef MARI_ANIM_SKELETON_H
#define MARI_ANIM_SKELETON_H

#include "base/arena.h"
#include <marionette/skeleton.h>

struct mari_skeleton {
    mari_arena arena;
    int joint_count;
    int *parents;
    const char **names; /* never NULL, but may be empty */
    mari_transform *rest;
    mari_mat34 *rest_model;
};

/* Where a joint is at rest, in model space. */
static inline mari_vec3 mari_skeleton_rest_place(const mari_skeleton *skeleton, int joint)
{
    return mari_mat34_translation(skeleton->rest_model[joint]);
}

/* Whether `joint` is `ancestor` or hangs from it. */
bool mari_skeleton_is_under(const mari_skeleton *skeleton, int joint, int ancestor);

/* The next joint that hangs from `ancestor`, or else the joint count. `joint` is the one before it,
 * or at first the ancestor. A long chain costs a step a joint. */
int mari_skeleton_next_under(const mari_skeleton *skeleton, int joint, int ancestor);

#endif
