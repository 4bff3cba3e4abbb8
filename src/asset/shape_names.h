/* Expressions for an avatar whose file has only blend shapes. */
#ifndef MARI_ASSET_SHAPE_NAMES_H
#define MARI_ASSET_SHAPE_NAMES_H

#include "asset/avatar.h"

/* Makes VRM's preset expressions from morph targets that have the names of VRM, VRoid, MMD, ARKit
 * or the common visemes. An avatar that has expressions is left alone. Fails only for want of
 * memory. */
bool mari_avatar_guess_expressions(mari_avatar *avatar, mari_error *error);

/* A blend shape's name without the "Face." or "blendShape1." that exporters put before it. An
 * ending such as ".L" or ".001" is part of the name. */
const char *mari_shape_bare_name(const char *name);

/* Gives an avatar without a gaze one by its eye bones, or else by its look expressions. */
void mari_avatar_guess_gaze(mari_avatar *avatar);

#endif
