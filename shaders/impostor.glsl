// Far instances, as cards. The renderer defines PASS_SURFACE or PASS_SHADOW, MULTISAMPLED where the
// framebuffer is, and the HAS_ lines of the bake's materials.
#include "scene.glsl"
#include "decode_common.glsl"
#include "decode_impostor.glsl"

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
#endif

VARYING vec3 v_world;
VARYING vec2 v_texel;
flat VARYING ivec4 v_cell; // its place, and in w the instance's face
#ifdef PASS_SURFACE
flat VARYING vec4 v_tint; // in w, the share of the pixels that the mesh leaves to the card
flat VARYING vec4 v_rotation;
#endif

#ifdef VERTEX

// As mari_impostor_instance in src/render/impostors.h.
in vec4 instance_place;
in vec4 instance_rotation;
in vec4 instance_tint;
in vec4 instance_clip;
in vec4 instance_clock;

uniform sampler2D cards;
uniform float ground; // in the instance's own space

void main()
{
    vec4 strip = instance_clip;
#ifdef PASS_SHADOW
    strip.x = instance_clock.w;
#endif
    mari_card card = mari_find_card(cards, strip, instance_clock.x + instance_clock.y * scene.time);
#ifdef PASS_SHADOW
    vec3 to_eye = -scene.shadow_cast.xyz;
#else
    vec3 middle = instance_place.xyz + instance_place.w * rotate(instance_rotation, card.corner + 0.5 * card.across);
    vec3 to_eye = scene.eye.xyz - middle * scene.eye.w;
#endif
    to_eye = rotate(instance_rotation * vec4(-1.0, -1.0, -1.0, 1.0), mari_unit(to_eye));
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    v_world = instance_place.xyz +
              instance_place.w * rotate(instance_rotation, mari_card_corner(card, corner, to_eye, ground));
    v_texel = corner * vec2(MARI_CELL_WIDTH, MARI_CELL_HEIGHT);
    v_cell = ivec4(card.place, instance_clock.z);
#ifdef PASS_SHADOW
    gl_Position = shadow_position(v_world);
#else
    vec4 a = instance_rotation, b = card.rotation;
    v_rotation = vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
    v_tint = instance_tint;
    gl_Position = to_clip(v_world);
#endif
}

#else

uniform usampler2DArray cells;
out vec4 fragment;

#ifdef PASS_SHADOW

void main()
{
    if (mari_cell_texel(cells, v_cell.xyz, v_texel).w == 0u) discard;
    fragment = shadow_mask(v_world);
}

#else

#include "mtoon.glsl"
#include "pbr.glsl"
#include "material_table.glsl"

// As lighting.glsl lights a mesh.
vec3 light_paint(mari_paint paint)
{
    const float normal_change = 0.35; // across a pixel, on a body this small
    mari_cursor unused = mari_cursor(0, 0, 0.0);
    vec4 dye = mari_material_color(mari_playback(unused, unused, 0.0, v_cell.w), paint.material);
    vec3 base = mtoon_dye(paint.base, dye) * v_tint.rgb, color = base;
    vec3 normal = rotate(v_rotation, mari_unit(paint.normal));
    int shading = int(material_column(paint.material, COLUMN_KIND).x) & 3;
#ifdef HAS_MTOON
    if (shading == SHADING_MTOON) {
        vec4 toon = material_column(paint.material, COLUMN_TOON);
        color = mtoon_diffuse(base, mtoon_dye(paint.shade, dye) * v_tint.rgb,
                              dot(normal, scene.light_direction.xyz) + toon.x, toon.y, normal_change,
                              scene.light_color.rgb, mtoon_ambient(normal.y, toon.z, scene.sky.rgb, scene.ground.rgb));
    }
#endif
#ifdef HAS_PBR
    if (shading == SHADING_PBR) {
        color = shade_pbr(base, paint.shade, normal, direction_to_eye(v_world), scene.light_direction.xyz,
                          scene.light_color.rgb, scene.sky.rgb, scene.ground.rgb);
    }
#endif
    return color + paint.glow;
}

void main()
{
#ifdef MULTISAMPLED
    mari_paint paint;
    float coverage = mari_average_paint(paint, cells, v_cell.xyz, v_texel, dFdx(v_texel), dFdy(v_texel));
    if (coverage == 0.0 || mari_pixel_rank(gl_FragCoord.xy) >= v_tint.w) discard;
#else
    const float coverage = 1.0;
    uvec4 texel = mari_cell_texel(cells, v_cell.xyz, v_texel);
    if (texel.w == 0u || mari_pixel_rank(gl_FragCoord.xy) >= v_tint.w) discard;
    mari_paint paint = mari_unpack_paint(texel);
#endif
    fragment = vec4(to_framebuffer(vec4(through_haze(light_paint(paint), v_world), 1.0)).rgb, coverage);
}

#endif
#endif
