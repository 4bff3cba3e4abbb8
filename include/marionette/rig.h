/* Rigs a bare mesh of a standing figure as a humanoid avatar, using only its geometry. */
#ifndef MARIONETTE_RIG_H
#define MARIONETTE_RIG_H

#include <marionette/avatar.h>

MARI_BEGIN_C

/* A joint that you place yourself. */
typedef struct mari_rig_joint {
    mari_bone bone;
    mari_vec3 position; /* in the space and the unit of the model as it was loaded */
} mari_rig_joint;

typedef enum mari_rig_springs {
    MARI_RIG_SPRINGS_ON, /* adds spring bones to long hair, skirts and tails */
    MARI_RIG_SPRINGS_OFF,
    MARI_RIG_SPRINGS_ONLY /* adds them to a humanoid that has none, and keeps its skeleton */
} mari_rig_springs;

/* Marks a mesh or a material as swinging or as still, whatever its shape. */
typedef struct mari_rig_mark {
    const char *name; /* the name of the mesh or material; * and ? are wildcards */
    bool swings;
} mari_rig_mark;

typedef struct mari_rig_options {
    int joint_count;
    const mari_rig_joint *joints; /* the other joints are found around these */
    /* The height of the result, in metres. With 0, a figure keeps its size if that is plausible. */
    float height;
    /* The licence of the result, which is copied. With NULL, a VRM keeps its own licence, and any
     * other model gets the strictest terms. */
    const mari_licence *licence;
    mari_observer observer; /* gets a warning for each joint whose position is uncertain */
    mari_rig_springs springs;
    int mark_count;
    const mari_rig_mark *marks; /* a later mark overrides an earlier one */
} mari_rig_options;

MARI_API mari_rig_options mari_rig_defaults(void);

/* Gives a loaded model a humanoid skeleton and skin weights, which replace any that it had. The
 * model must stand in a T-pose or an A-pose, but it may have any unit and axes. The result is
 * upright, in metres and in a T-pose. It keeps its vertex order, materials and morph targets.
 *
 * Call this before anything else uses the avatar. `options` may be NULL. If the model is not a
 * humanoid or is in another pose, the call fails with MARI_ERROR_NOT_HUMANOID and leaves it
 * unchanged. */
MARI_API bool mari_avatar_rig(mari_avatar *avatar, const mari_rig_options *options,
                              mari_error *error);

MARI_END_C

#endif
