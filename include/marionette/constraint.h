/* Joints that follow other joints: the node constraints of VRM. */
#ifndef MARIONETTE_CONSTRAINT_H
#define MARIONETTE_CONSTRAINT_H

#include <marionette/skeleton.h>

MARI_BEGIN_C

typedef enum mari_constraint_kind {
    MARI_CONSTRAINT_ROTATION, /* copies the source's rotation away from rest */
    MARI_CONSTRAINT_ROLL,     /* copies only the part about `axis`: twist bones */
    MARI_CONSTRAINT_AIM       /* points `axis` at the source: sleeves */
} mari_constraint_kind;

typedef struct mari_constraint {
    mari_constraint_kind kind;
    int joint;
    int source_joint;
    mari_vec3 axis; /* of unit length, in the joint's own rest frame */
    float weight;   /* 0 to 1 */
} mari_constraint;

/* Replaces the rotations of the constrained joints, in the order given: list each constraint after
 * those that move its source or, for an aim, its ancestors. `local` holds `character_count` poses,
 * one after another. Call it after the body is posed, and before the pass to model space. */
MARI_API void mari_constraints_apply(mari_transform *local, const mari_skeleton *skeleton,
                                     const mari_constraint *constraints, int constraint_count,
                                     int character_count);

MARI_END_C

#endif
