/* Rigging: from a bare mesh of a standing figure to a humanoid avatar, by geometry alone. */
#ifndef MARIONETTE_RIG_H
#define MARIONETTE_RIG_H

#include <marionette/avatar.h>

MARI_BEGIN_C

/* A joint that is placed by hand. */
typedef struct mari_rig_joint {
    mari_bone bone;
    mari_vec3 position; /* in the space and the unit of the model as it was loaded */
} mari_rig_joint;

typedef enum mari_rig_springs {
    MARI_RIG_SPRINGS_ON, /* for long hair, skirts and tails */
    MARI_RIG_SPRINGS_OFF,
    MARI_RIG_SPRINGS_ONLY /* the same for a humanoid that has none, which keeps its own rig */
} mari_rig_springs;

/* Says whether a part swings, whatever its shape. */
typedef struct mari_rig_mark {
    const char *name; /* of a mesh or a material; * and ? are wildcards */
    bool swings;
} mari_rig_mark;

typedef struct mari_rig_options {
    int joint_count;
    const mari_rig_joint *joints; /* the others are found around these */
    /* Metres from the soles to the top. With 0, a figure whose size is believable keeps it. */
    float height;
    /* The terms of the result, which are copied. With NULL, a VRM keeps its own, and any other
     * model gets the strictest. */
    const mari_licence *licence;
    mari_observer observer; /* is warned of each doubtful joint */
    mari_rig_springs springs;
    int mark_count;
    const mari_rig_mark *marks; /* a later one overrides an earlier one */
} mari_rig_options;

MARI_API mari_rig_options mari_rig_defaults(void);

/* Gives a loaded model a humanoid skeleton and skin weights, in place of any that it had. It may
 * stand in a T- or an A-pose, in any unit and along any axes. Afterwards it is upright, in metres,
 * and rests in a T-pose; its vertices keep their order, and its materials and morph targets stay.
 *
 * Call it before anything else uses the avatar. `options` may be NULL. What is no humanoid, or
 * stands in another pose, fails with MARI_ERROR_NOT_HUMANOID and is left as it was. */
MARI_API bool mari_avatar_rig(mari_avatar *avatar, const mari_rig_options *options,
                              mari_error *error);

MARI_END_C

#endif
