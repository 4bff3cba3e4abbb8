/* Comparing the ways in which a material's slots read their textures. */
#ifndef MARI_ASSET_TEXTURE_USE_H
#define MARI_ASSET_TEXTURE_USE_H

#include <marionette/material.h>

/* Whether they have one set of UVs and one transform, whatever their textures are. */
static inline bool mari_texture_use_same_uvs(const mari_texture_use *a, const mari_texture_use *b)
{
    return a->uv_set == b->uv_set && a->rotation == b->rotation && a->offset.x == b->offset.x &&
           a->offset.y == b->offset.y && a->scale.x == b->scale.x && a->scale.y == b->scale.y;
}

#endif
