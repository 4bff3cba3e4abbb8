/* Weights an avatar's meshes to new chains. */
#ifndef MARI_RIG_SPRING_SKIN_H
#define MARI_RIG_SPRING_SKIN_H

#include "rig/spring_chains.h"

/* On success the avatar has the rig's springs and owns its skeleton. Otherwise it is as it was. */
bool mari_spring_rig_bind(mari_avatar *avatar, const mari_spring_rig *rig,
                          const mari_shells *shells, mari_error *error);

#endif
