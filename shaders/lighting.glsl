// The three ways to light a surface, under one directional light and a sky.
#include "pbr.glsl"

vec3 light_mtoon(Surface surface, vec3 to_eye)
{
    vec4 toon = material_column(v_material, COLUMN_TOON); // shift, toony, equalisation, picture
    vec4 shade = driven_column(COLUMN_SHADE, VALUE_SHADE);
    float facing = dot(surface.normal, scene.light_direction.xyz) + toon.x +
                   surface.shading_shift * toon.w;
    vec3 ambient = mtoon_ambient(surface.normal.y, toon.z, scene.sky.rgb, scene.ground.rgb);
    vec3 dark = mtoon_dye(shade.rgb * surface.shade, v_dye) * v_tint.rgb;
    vec3 color = mtoon_diffuse(surface.base.rgb, dark, facing, toon.y, surface.normal_change,
                               scene.light_color.rgb, ambient);
#ifdef HAS_RIM
    vec4 rim = driven_column(COLUMN_RIM, VALUE_RIM);          // with its power
    vec4 matcap = driven_column(COLUMN_MATCAP, VALUE_MATCAP); // with the rim's lift
    vec3 glow = mtoon_rim(matcap.rgb * surface.matcap, rim.rgb, dot(surface.normal, to_eye),
                          matcap.w, rim.w);
    color += mtoon_partly_lit(glow * surface.rim, scene.light_color.rgb + ambient, shade.w);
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
