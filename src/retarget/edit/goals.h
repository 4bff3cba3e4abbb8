/* Where edits want the hands and feet. The fit takes these as terms beside its own, so that a limb
 * gives way to the floor and the body. */
#ifndef MARI_RETARGET_EDIT_GOALS_H
#define MARI_RETARGET_EDIT_GOALS_H

#include "retarget/edit/posing.h"

typedef struct mari_goal {
    float weight, turn_weight; /* 0 to 1; the turn is that of the solver's uncorrected pose */
    int carrier;               /* the bone that the place moves with, or MARI_NONE */
    mari_vec3 at;              /* in the world, or in the T-pose for a carrier */
} mari_goal;

/* Those of one frame. */
typedef struct mari_goals {
    mari_goal of[MARI_LIMB_COUNT];
} mari_goals;

#endif
