/* The materials and textures that a package (package.h) holds. The fields have the meanings that
 * glTF and MToon 1.0 give them. Colours are linear. */
#ifndef MARIONETTE_MATERIAL_H
#define MARIONETTE_MATERIAL_H

#include <marionette/math.h>

MARI_BEGIN_C

typedef enum mari_shading { MARI_SHADING_PBR, MARI_SHADING_UNLIT, MARI_SHADING_MTOON } mari_shading;

typedef enum mari_alpha_mode {
    MARI_ALPHA_OPAQUE,
    MARI_ALPHA_MASK,
    MARI_ALPHA_BLEND
} mari_alpha_mode;

/* Wrap modes and filters have the numbers that glTF and OpenGL use. A `min_filter` may be any of
 * their four mipmap filters. A filter of 0 means that the file did not state one. */
enum { MARI_TEXTURE_REPEAT = 10497, MARI_TEXTURE_CLAMP = 33071, MARI_TEXTURE_MIRROR = 33648 };
enum { MARI_FILTER_NEAREST = 9728, MARI_FILTER_LINEAR = 9729, MARI_FILTER_TRILINEAR = 9987 };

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
    MARI_SLOT_OUTLINE_WIDTH, /* uses the green channel */
    MARI_SLOT_UV_MASK,       /* uses the blue channel */
    MARI_SLOT_COUNT
} mari_texture_slot;

/* A material's reference to a texture. `offset`, `scale` and `rotation` are those of
 * KHR_texture_transform. */
typedef struct mari_texture_use {
    int texture; /* the index of the texture, or MARI_NONE */
    int uv_set;  /* 0 or 1 */
    mari_vec2 offset, scale;
    float rotation;
    float strength; /* the scale of a normal or shading shift map, or the occlusion strength */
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
    mari_vec3 emission; /* includes the emissive strength, so it may exceed 1 */
    float metallic, roughness;
    mari_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool double_sided;
    mari_texture_use slots[MARI_SLOT_COUNT];
    mari_mtoon mtoon;
} mari_material;

MARI_END_C

#endif
