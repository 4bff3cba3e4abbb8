// The fragment stage of character.glsl.

out vec4 fragment;

#include "surface.glsl"
#include "lighting.glsl"

#ifdef EFFECT
uniform vec3 effect_color;

vec4 apply_glow(vec4 color, vec3 normal, vec3 to_eye, vec3 edge_pixels)
{
#ifdef EFFECT_HOLOGRAM
    float wire = 1.0 - saturate(min(edge_pixels.x, min(edge_pixels.y, edge_pixels.z)) - 0.1);
    float rim = 1.0 - abs(dot(normal, to_eye));
    float scan = 0.5 + 0.5 * sin(gl_FragCoord.y / scene.viewport.y * 500.0 - scene.time * 12.0);
    float seam = 1.0 - saturate(v_effect.w);
    float shine = saturate(0.75 * wire + 0.6 * rim * rim + seam * seam);
    vec3 body = effect_color * (0.15 + 0.45 * dot(color.rgb, vec3(0.3, 0.6, 0.1)));
    vec4 hologram = vec4(mix(body, effect_color + 0.25, shine),
                         color.a * mix(0.4 + 0.15 * scan, 1.0, shine));
    return v_effect.w > 0.0 ? hologram : color;
#else
    return vec4(mix(color.rgb, effect_color, v_effect.w), color.a);
#endif
}
#endif

// A hologram has no outline and casts no shadow.
void discard_hologram()
{
#ifdef EFFECT_HOLOGRAM
    if (v_effect.w > 0.0) discard;
#endif
}

#if defined(PASS_NORMALS) || defined(PASS_CAPTURE)

void main()
{
    fragment = vec4(0.5 + 0.5 * v_normal, 1.0);
}

#elif defined(PASS_SHADOW) || defined(PASS_DEPTH)

void main()
{
#ifdef HAS_ALPHA
    Kind kind = read_kind();
    kind.lookup_count = min(kind.lookup_count, 1); // the base colour's comes first
    float alpha = read_surface(kind, read_slopes(), vec3(0.0, 1.0, 0.0), vec3(0.0)).base.a;
    if (alpha < (kind.alpha_mode == ALPHA_BLEND ? 0.5 : kind.cutoff)) discard;
#endif
    discard_hologram();
    fragment = shadow_mask(v_world);
}

#else

void main()
{
    Slopes slopes = read_slopes();
#ifdef EFFECT
    vec3 edge_pixels = v_effect.xyz / max(fwidth(v_effect.xyz), 1e-6);
#endif
#ifdef BESIDE_IMPOSTORS
    if (mari_pixel_rank(gl_FragCoord.xy) < v_tint.w) discard;
#endif
    Kind kind = read_kind();
    vec3 normal = mari_unit(v_normal);
#ifdef PASS_SURFACE
#if defined(EFFECT_DISSOLVE) || defined(EFFECT_SHATTER)
    if (!gl_FrontFacing && !kind.double_sided && v_tint.w <= 0.0) discard; // once open, it has an inside
#elif defined(HAS_MIXED_SIDES)
    if (!gl_FrontFacing && !kind.double_sided) discard;
#endif
    normal = gl_FrontFacing ? normal : -normal;
#endif

    vec3 to_eye = direction_to_eye(v_world);
    Surface surface = read_surface(kind, slopes, normal, to_eye);
#if defined(HAS_ALPHA) && defined(PASS_OUTLINE)
    // Behind a translucent surface the outline's shell would show as a dark lining.
    if (surface.base.a < (kind.alpha_mode == ALPHA_BLEND ? 0.95 : kind.cutoff)) discard;
#elif defined(HAS_ALPHA)
    if (surface.base.a < kind.cutoff) discard;
#endif
    vec4 color = vec4(light_surface(kind, surface, to_eye),
                      kind.alpha_mode == ALPHA_BLEND ? surface.base.a : 1.0);
#ifdef PASS_OUTLINE
    discard_hologram();
    vec4 ink = driven_column(COLUMN_OUTLINE, VALUE_OUTLINE);
    color = vec4(mtoon_partly_lit(ink.rgb, color.rgb, ink.a), 1.0);
#elif defined(EFFECT)
    color = apply_glow(color, normal, to_eye, edge_pixels);
#endif
    fragment = to_framebuffer(vec4(through_haze(color.rgb, v_world), color.a));
}

#endif
