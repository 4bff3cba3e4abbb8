/* Skin weights for a surface whose joints are known. */
#ifndef MARI_RIG_WEIGHTS_H
#define MARI_RIG_WEIGHTS_H

#include "rig/rig.h"

/* `influences` receives one for each vertex, of bones that `joints` has. */
bool mari_rig_weigh(mari_rig_influence *influences, const mari_rig_surface *surface,
                    const mari_rig_joints *joints, mari_arena *scratch, mari_error *error);

#endif
