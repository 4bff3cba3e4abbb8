// The three ways to light a surface, under one directional light and a sky.
#include "pbr.glsl"

vec3 ambient_light(vec3 direction)
{
    return mix(scene.ground.rgb, scene.sky.rgb, 0.5 + 0.5 * direction.y);
}

// VRMC_materials_mtoon 1.0.
vec3 light_mtoon(Surface surface, vec3 to_eye)
{
    vec4 toon = material_column(v_material, COLUMN_TOON); // shift, toony, equalisation, picture
    vec4 shade = driven_column(COLUMN_SHADE, VALUE_SHADE);
    float facing = dot(surface.normal, scene.light_direction.xyz) + toon.x +
                   surface.shading_shift * toon.w;
    // The step is never sharper than a pixel, which MSAA could not smooth.
    float width = max(2.0 - 2.0 * toon.y, clamp(0.7 * surface.normal_change, 1e-4, 0.25));
    float lit = saturate(0.5 + facing / width);
    vec3 ambient = mix(ambient_light(surface.normal), ambient_light(vec3(0.0)), toon.z);
    vec3 color = mix(shade.rgb * surface.shade * v_tint.rgb, surface.base.rgb, lit) *
                     scene.light_color.rgb +
                 surface.base.rgb * ambient;
#ifdef HAS_RIM
    vec4 rim = driven_column(COLUMN_RIM, VALUE_RIM);          // with its power
    vec4 matcap = driven_column(COLUMN_MATCAP, VALUE_MATCAP); // with the rim's lift
    float grazing = saturate(1.0 - dot(surface.normal, to_eye) + matcap.w);
    color += (matcap.rgb * surface.matcap + rim.rgb * pow(max(grazing, 1e-6), rim.w)) *
             surface.rim * mix(vec3(1.0), scene.light_color.rgb + ambient, shade.w);
#endif
    return color;
}

vec3 light_pbr(Surface surface, vec3 to_eye)
{
    vec4 factors = material_column(v_material, COLUMN_PBR);
    vec3 finish = vec3(factors.xy * surface.roughness_metallic, mix(1.0, surface.occlusion, factors.z));
    return shade_pbr(surface.base.rgb, finish, surface.normal, to_eye, scene.light_direction.xyz,
                     scene.light_color.rgb, scene.sky.rgb, scene.ground.rgb);
}

vec3 light_surface(Kind kind, Surface surface, vec3 to_eye)
{
    vec3 color = surface.base.rgb;
#ifdef HAS_MTOON
    if (kind.shading == SHADING_MTOON) color = light_mtoon(surface, to_eye);
#endif
#ifdef HAS_PBR
    if (kind.shading == SHADING_PBR) color = light_pbr(surface, to_eye);
#endif
    if (kind.shading != SHADING_UNLIT)
        color += driven_column(COLUMN_EMISSION, VALUE_EMISSION).rgb * surface.emission;
    return color;
}
