/* Springs for an avatar that has a skeleton and a skin. */
#ifndef MARI_RIG_SPRINGS_H
#define MARI_RIG_SPRINGS_H

#include "rig/rig.h"

/* Fails on a mark that names nothing, and when springs alone are wanted and cannot be added. */
bool mari_rig_check_springs(const mari_avatar *avatar, const mari_rig_options *options,
                            mari_error *error);

/* Adds chains and colliders for whatever should swing, if anything does. The avatar has a complete
 * humanoid and no springs. On failure it is as it was. */
bool mari_rig_add_springs(mari_avatar *avatar, const mari_rig_options *options, mari_arena *scratch,
                          mari_error *error);

#endif
