/* Materials and textures, in the terms of glTF and MToon 1.0. Colours are linear. */
#ifndef MARI_ASSET_MATERIAL_H
#define MARI_ASSET_MATERIAL_H

#include <marionette/avatar.h>

typedef struct mari_image {
    const char *name;
    mari_bytes file; /* PNG, JPEG or WebP, as the avatar held it */
} mari_image;

/* Wraps and filters are glTF's numbers, which are OpenGL's; a filter of 0 was not stated. */
enum { MARI_TEXTURE_REPEAT = 10497, MARI_TEXTURE_CLAMP = 33071, MARI_TEXTURE_MIRROR = 33648 };
enum { MARI_FILTER_NEAREST = 9728, MARI_FILTER_LINEAR = 9729 };
enum { MARI_FILTER_FIRST_MIPMAP = 9984, MARI_FILTER_TRILINEAR = 9987 };

static inline int mari_known_wrap(int wrap)
{
    return wrap == MARI_TEXTURE_CLAMP || wrap == MARI_TEXTURE_MIRROR ? wrap : MARI_TEXTURE_REPEAT;
}

static inline int mari_known_filter(int filter, bool shrinks)
{
    bool plain = filter == MARI_FILTER_NEAREST || filter == MARI_FILTER_LINEAR;
    bool uses_mipmaps = filter >= MARI_FILTER_FIRST_MIPMAP && filter <= MARI_FILTER_TRILINEAR;
    return plain || (shrinks && uses_mipmaps) ? filter : 0;
}

typedef struct mari_texture {
    int image;
    int wrap_u, wrap_v;
    int min_filter, mag_filter;
} mari_texture;

typedef enum mari_texture_slot {
    MARI_SLOT_BASE,
    MARI_SLOT_NORMAL,
    MARI_SLOT_EMISSION,
    MARI_SLOT_METALLIC_ROUGHNESS,
    MARI_SLOT_OCCLUSION,
    MARI_SLOT_SHADE,
    MARI_SLOT_SHADING_SHIFT,
    MARI_SLOT_MATCAP,
    MARI_SLOT_RIM,
    MARI_SLOT_OUTLINE_WIDTH, /* read from green */
    MARI_SLOT_UV_MASK,       /* read from blue */
    MARI_SLOT_COUNT
} mari_texture_slot;

typedef struct mari_texture_use {
    int texture; /* or MARI_NONE */
    int uv_set;  /* 0 or 1 */
    mari_vec2 offset, scale;
    float rotation;
    float strength; /* the scale of a normal or shading shift map; the strength of occlusion */
} mari_texture_use;

typedef enum mari_outline_mode {
    MARI_OUTLINE_NONE,
    MARI_OUTLINE_WORLD,
    MARI_OUTLINE_SCREEN
} mari_outline_mode;

typedef struct mari_mtoon {
    bool blend_writes_depth;
    int render_queue_offset;
    mari_vec3 shade_color;
    float shading_shift, shading_toony, gi_equalization;
    mari_vec3 matcap_color;
    mari_vec3 rim_color;
    float rim_fresnel_power, rim_lift, rim_lighting_mix;
    mari_outline_mode outline_mode;
    float outline_width;
    mari_vec3 outline_color;
    float outline_lighting_mix;
    mari_vec2 uv_scroll_speed;
    float uv_rotation_speed;
} mari_mtoon;

typedef struct mari_material {
    const char *name;
    mari_shading shading;
    mari_vec4 base_color;
    mari_vec3 emission; /* with any strength multiplied in, so it may exceed 1 */
    float metallic, roughness;
    mari_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool double_sided;
    mari_texture_use slots[MARI_SLOT_COUNT];
    mari_mtoon mtoon;
} mari_material;

/* The defaults of glTF and MToon, with no texture. */
mari_material mari_material_defaults(void);

static inline bool mari_color_is_black(mari_vec3 color)
{
    return color.x == 0.0f && color.y == 0.0f && color.z == 0.0f;
}

bool mari_material_has_outline(const mari_material *material);
bool mari_material_moves_uvs(const mari_material *material);

/* Scales, turns and shifts a mesh's UV, as KHR_texture_transform does. */
mari_vec2 mari_texture_use_uv(const mari_texture_use *use, mari_vec2 uv);

/* A value that expressions can drive, as it is with none shown. */
mari_vec4 mari_material_base_value(const mari_material *material, mari_material_value value);

#endif
