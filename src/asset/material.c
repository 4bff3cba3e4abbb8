#include "asset/material.h"

#include "math/elementary.h"

mari_material mari_material_defaults(void)
{
    mari_material material = {.name = "",
                              .base_color = {1.0f, 1.0f, 1.0f, 1.0f},
                              .metallic = 1.0f,
                              .roughness = 1.0f,
                              .alpha_cutoff = 0.5f,
                              .mtoon = {.shading_toony = 0.9f,
                                        .gi_equalization = 0.9f,
                                        .matcap_color = {1.0f, 1.0f, 1.0f},
                                        .rim_fresnel_power = 5.0f,
                                        .rim_lighting_mix = 1.0f,
                                        .outline_lighting_mix = 1.0f}};
    for (int slot = 0; slot < MARI_SLOT_COUNT; slot++) {
        material.slots[slot] =
            (mari_texture_use){.texture = MARI_NONE, .scale = {1.0f, 1.0f}, .strength = 1.0f};
    }
    return material;
}

bool mari_material_has_outline(const mari_material *material)
{
    return material->shading == MARI_SHADING_MTOON &&
           material->mtoon.outline_mode != MARI_OUTLINE_NONE &&
           material->mtoon.outline_width > 0.0f;
}

bool mari_material_moves_uvs(const mari_material *material)
{
    const mari_mtoon *toon = &material->mtoon;
    return material->shading == MARI_SHADING_MTOON &&
           (toon->uv_scroll_speed.x != 0.0f || toon->uv_scroll_speed.y != 0.0f ||
            toon->uv_rotation_speed != 0.0f);
}

static mari_vec4 opaque(mari_vec3 color)
{
    return (mari_vec4){color.x, color.y, color.z, 1.0f};
}

mari_vec4 mari_material_base_value(const mari_material *material, mari_material_value value)
{
    const mari_texture_use *base = &material->slots[MARI_SLOT_BASE];
    switch (value) {
    case MARI_MATERIAL_BASE_COLOR: return material->base_color;
    case MARI_MATERIAL_EMISSION_COLOR: return opaque(material->emission);
    case MARI_MATERIAL_SHADE_COLOR: return opaque(material->mtoon.shade_color);
    case MARI_MATERIAL_MATCAP_COLOR: return opaque(material->mtoon.matcap_color);
    case MARI_MATERIAL_RIM_COLOR: return opaque(material->mtoon.rim_color);
    case MARI_MATERIAL_OUTLINE_COLOR: return opaque(material->mtoon.outline_color);
    default: return (mari_vec4){base->scale.x, base->scale.y, base->offset.x, base->offset.y};
    }
}

mari_vec2 mari_texture_use_uv(const mari_texture_use *use, mari_vec2 uv)
{
    float u = uv.x * use->scale.x, v = uv.y * use->scale.y;
    float cosine = mari_cosf(use->rotation), sine = mari_sinf(use->rotation);
    return (mari_vec2){use->offset.x + cosine * u + sine * v,
                       use->offset.y - sine * u + cosine * v};
}
