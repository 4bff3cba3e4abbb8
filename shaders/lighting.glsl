// The three ways to light a surface, under one directional light and a sky.
#include "pbr.glsl"

vec3 shade_color(Surface surface)
{
    return mtoon_dye(driven_column(COLUMN_SHADE, VALUE_SHADE).rgb * surface.shade, v_dye) * v_tint.rgb;
}

// The matcap and the rim, with the share of the light that they take in alpha.
vec4 rim_color(Surface surface, vec3 to_eye)
{
    vec4 rim = driven_column(COLUMN_RIM, VALUE_RIM);          // with its power
    vec4 matcap = driven_column(COLUMN_MATCAP, VALUE_MATCAP); // with the rim's lift
    vec3 glow = mtoon_rim(matcap.rgb * surface.matcap, rim.rgb, dot(surface.normal, to_eye),
                          matcap.w, rim.w);
    return vec4(glow * surface.rim, material_column(v_material, COLUMN_SHADE).w);
}

// The roughness, the metalness and the occlusion.
vec3 pbr_finish(Surface surface)
{
    vec4 factors = material_column(v_material, COLUMN_PBR);
    return vec3(factors.xy * surface.roughness_metallic, mix(1.0, surface.occlusion, factors.z));
}

vec3 emitted(Kind kind, Surface surface)
{
    if (kind.shading == SHADING_UNLIT) return vec3(0.0);
    return driven_column(COLUMN_EMISSION, VALUE_EMISSION).rgb * surface.emission;
}

vec3 light_mtoon(Surface surface, vec3 to_eye)
{
    vec4 toon = material_column(v_material, COLUMN_TOON); // shift, toony, equalisation, picture
    float facing = dot(surface.normal, scene.light_direction.xyz) + toon.x +
                   surface.shading_shift * toon.w;
    vec3 ambient = mtoon_ambient(surface.normal.y, toon.z, scene.sky.rgb, scene.ground.rgb);
    vec3 color = mtoon_diffuse(surface.base.rgb, shade_color(surface), facing, toon.y,
                               surface.normal_change, scene.light_color.rgb, ambient);
#ifdef HAS_RIM
    vec4 rim = rim_color(surface, to_eye);
    color += mtoon_partly_lit(rim.rgb, scene.light_color.rgb + ambient, rim.a);
#endif
    return color;
}

vec3 light_surface(Kind kind, Surface surface, vec3 to_eye)
{
    vec3 color = surface.base.rgb;
#ifdef HAS_MTOON
    if (kind.shading == SHADING_MTOON) color = light_mtoon(surface, to_eye);
#endif
#ifdef HAS_PBR
    if (kind.shading == SHADING_PBR) {
        color = shade_pbr(color, pbr_finish(surface), surface.normal, to_eye, scene.light_direction.xyz,
                          scene.light_color.rgb, scene.sky.rgb, scene.ground.rgb);
    }
#endif
    return color + emitted(kind, surface);
}
