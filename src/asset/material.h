/* Images, and what is worked out about the materials of <marionette/material.h>. */
#ifndef MARI_ASSET_MATERIAL_H
#define MARI_ASSET_MATERIAL_H

#include "math/geometry.h"
#include <marionette/avatar.h>

typedef struct mari_image {
    const char *name;
    mari_bytes file; /* PNG, JPEG or WebP, as the avatar held it */
} mari_image;

static inline int mari_known_wrap(int wrap)
{
    return wrap == MARI_TEXTURE_CLAMP || wrap == MARI_TEXTURE_MIRROR ? wrap : MARI_TEXTURE_REPEAT;
}

static inline int mari_known_filter(int filter, bool shrinks)
{
    const int nearest_mipmap_nearest = 9984; /* the first of the four mipmap filters */
    bool plain = filter == MARI_FILTER_NEAREST || filter == MARI_FILTER_LINEAR;
    bool uses_mipmaps = filter >= nearest_mipmap_nearest && filter <= MARI_FILTER_TRILINEAR;
    return plain || (shrinks && uses_mipmaps) ? filter : 0;
}

/* The defaults of glTF and MToon, with no texture. */
mari_material mari_material_defaults(void);

static inline bool mari_color_is_black(mari_vec3 color)
{
    return mari_vec3_equal(color, MARI_VEC3_ZERO);
}

bool mari_material_has_outline(const mari_material *material);
bool mari_material_moves_uvs(const mari_material *material);

/* Scales, turns and shifts a mesh's UV, as KHR_texture_transform does. */
mari_vec2 mari_texture_use_uv(const mari_texture_use *use, mari_vec2 uv);

/* A value that expressions can drive, as it is with none shown. */
mari_vec4 mari_material_base_value(const mari_material *material, mari_material_value value);

#endif
