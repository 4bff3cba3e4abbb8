/* What a recipe says of its avatar's rig: joints that are placed by hand, and weight strokes. */
#ifndef MARI_JOB_RIGGING_H
#define MARI_JOB_RIGGING_H

#include "job/recipe.h"
#include "rig/paint.h"
#include <marionette/rig.h>

/* What mari_rigging_table fills. */
typedef struct mari_rigging {
    int joint_count, stroke_count;
    mari_rig_joint *joints; /* no bone twice */
    struct mari_stroke {
        const char *bone;
        mari_brush brush;
        int dab_count;
        mari_vec3 *dabs;
    } * strokes;
} mari_rigging;

/* Whether a model has meshes, but no skin and no humanoid bones. */
bool mari_avatar_is_bare(const mari_avatar *avatar);

/* Whether the joints of a bare model can be found with no help. It is quicker than rigging it. */
bool mari_avatar_can_be_rigged(const mari_avatar *avatar, mari_error *error);

/* Rigs a bare model that is to be given motions, and paints the strokes. */
bool mari_recipe_rig(mari_avatar *avatar, bool for_retargeting, const mari_recipe *recipe,
                     const mari_observer *observer, mari_error *error);

#endif
