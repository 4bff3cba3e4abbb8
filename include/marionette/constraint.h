/* Applies the node constraints of VRM, which make a joint follow another joint. */
#ifndef MARIONETTE_CONSTRAINT_H
#define MARIONETTE_CONSTRAINT_H

#include <marionette/skeleton.h>

MARI_BEGIN_C

typedef enum mari_constraint_kind {
    MARI_CONSTRAINT_ROTATION, /* copies the source's rotation from its rest pose */
    MARI_CONSTRAINT_ROLL,     /* copies only the rotation about `axis`, as for a twist bone */
    MARI_CONSTRAINT_AIM       /* points `axis` at the source, as for a sleeve */
} mari_constraint_kind;

typedef struct mari_constraint {
    mari_constraint_kind kind;
    int joint;
    int source_joint;
    mari_vec3 axis; /* a unit vector in the joint's own space at rest */
    float weight;   /* 0 to 1 */
} mari_constraint;

/* Replaces the rotations of the constrained joints. `local` holds `character_count` poses, one
 * after another. Call this after the body is posed, and before the conversion to model space.
 *
 * Constraints are applied in order. List each one after those that move its source. An aim must
 * also come after those that move its ancestors. */
MARI_API void mari_constraints_apply(mari_transform *local, const mari_skeleton *skeleton,
                                     const mari_constraint *constraints, int constraint_count,
                                     int character_count);

MARI_END_C

#endif
