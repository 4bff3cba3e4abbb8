/* An avatar's materials, textures and images, as a package holds them. */
#ifndef MARI_PACK_APPEARANCE_H
#define MARI_PACK_APPEARANCE_H

#include "asset/avatar.h"
#include <marionette/package.h>

/* Fills the materials, images and appearance of `mesh`, with vertices in the avatar's order. Only
 * the textures that a material's shading reads are kept, and none without `with_images`. */
bool mari_pack_appearance(mari_package_mesh *mesh, mari_arena *arena, const mari_avatar *avatar,
                          bool with_images, mari_error *error);

#endif
