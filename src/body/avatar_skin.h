/* An avatar's meshes as the runtime skins them. */
#ifndef MARI_BODY_AVATAR_SKIN_H
#define MARI_BODY_AVATAR_SKIN_H

#include "asset/avatar.h"
#include <marionette/skin.h>

/* All meshes as one: vertices, binds and morph targets keep the avatar's numbers. There are
 * tangents if any mesh has them. The arrays live in `arena` or in the avatar. */
bool mari_avatar_describe_skin(mari_skin_desc *desc, mari_arena *arena, const mari_avatar *avatar,
                               mari_error *error);

#endif
