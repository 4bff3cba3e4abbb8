// The fragment stage of character.glsl that draws a pose into an impostor's cell.

out uvec4 fragment;

#include "surface.glsl"
#include "lighting.glsl"

// The lit share of a rim goes into the base and shade colours, which take the same light.
mari_paint toon_paint(mari_paint paint, Surface surface)
{
    paint.shade = shade_color(surface);
#ifdef HAS_RIM
    vec4 rim = rim_color(surface, vec3(0.0, 0.0, 1.0));
    paint.base += rim.a * rim.rgb;
    paint.shade += rim.a * rim.rgb;
    paint.glow += (1.0 - rim.a) * rim.rgb;
#endif
#ifdef PASS_OUTLINE
    vec4 ink = driven_column(COLUMN_OUTLINE, VALUE_OUTLINE);
    paint.base *= ink.a * ink.rgb;
    paint.shade *= ink.a * ink.rgb;
    paint.glow = mtoon_partly_lit(ink.rgb, paint.glow, ink.a);
#endif
    return paint;
}

void main()
{
    Slopes slopes = read_slopes();
    Kind kind = read_kind();
    vec3 normal = mari_unit(v_normal);
#ifdef PASS_SURFACE
    if (!gl_FrontFacing && !kind.double_sided) discard;
    normal = gl_FrontFacing ? normal : -normal;
#endif
    Surface surface = read_surface(kind, slopes, normal, vec3(0.0, 0.0, 1.0));
    // A cell cannot blend, so a translucent surface gets its share of the texels.
    float rank = mari_pixel_rank(gl_FragCoord.xy);
    if (surface.base.a < (kind.alpha_mode == ALPHA_BLEND ? max(rank, kind.cutoff) : kind.cutoff)) discard;

    mari_paint paint = mari_paint(surface.base.rgb, pbr_finish(surface), emitted(kind, surface), surface.normal, v_material);
    if (kind.shading == SHADING_MTOON) paint = toon_paint(paint, surface);
    fragment = mari_pack_paint(paint, mari_pixel_rank(gl_FragCoord.yx));
}
