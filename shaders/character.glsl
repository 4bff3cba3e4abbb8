// A bake's instances, in every pass. The renderer defines:
//   MODE_BONES, MODE_VAT or MODE_GEOMETRY
//   PASS_SURFACE, PASS_OUTLINE, PASS_NORMALS, PASS_SHADOW (the floor's mask), PASS_DEPTH, or
//   PASS_CAPTURE (for transform feedback)
//   EFFECT with EFFECT_DISSOLVE, EFFECT_SHATTER or EFFECT_HOLOGRAM, or none of them
//   MARI_POSED for instances that poses.glsl has posed
//   INTO_CELLS to draw the pictures of impostors, and BESIDE_IMPOSTORS while some are in view
//   HAS_GEOMETRY_STAGE, and a HAS_ for each feature that some material uses
#ifdef INTO_CELLS
#undef HAS_UV_ANIMATION // a cell is drawn once, and must not depend on when
#endif
#include "scene.glsl"
#include "decode_common.glsl"
#include "decode_impostor.glsl"
#include "mtoon.glsl"
#include "material_table.glsl"

// What the stages before the fragment's know of a vertex.
struct Vertex {
    vec3 position; // in the instance's own space
    vec3 normal;
    vec4 uvs;
    vec4 color;
    vec4 place; // of the instance, with its scale in w
    vec4 rotation;
    vec4 tint;     // in w, the effect's progress, or else the share that an impostor has taken
    vec4 dye;      // the instance's colour for this material
    vec4 identity; // the material, the vertex's number, and the outline in metres and in screens
    vec4 now;      // the playback, for materials that expressions drive
    vec4 before;
};

#ifdef FRAGMENT
#define VARYING in
#elif defined(GEOMETRY) || !defined(HAS_GEOMETRY_STAGE)
#define VARYING out
#define LAST_VERTEX_STAGE
#endif

#ifdef VARYING
VARYING vec3 v_world;
VARYING vec3 v_normal;
VARYING vec4 v_uvs;
VARYING vec4 v_color;
flat VARYING vec4 v_tint;
#ifdef MARI_FACES
flat VARYING vec4 v_dye;
#else
const vec4 v_dye = vec4(1.0, 1.0, 1.0, 0.0);
#endif
flat VARYING int v_material;
#if MARI_VALUE_COUNT > 0
flat VARYING vec4 v_now;
flat VARYING vec4 v_before;
#endif
#ifdef EFFECT
VARYING vec4 v_effect; // barycentric weights, and how strongly the effect shows
#endif
#endif

#ifdef LAST_VERTEX_STAGE

vec4 outline_position(vec3 world, vec3 normal, float metres, float screens)
{
    vec2 across = vec2(dot(normal, scene.camera_right.xyz), dot(normal, scene.camera_up.xyz));
    return mtoon_widen_outline(to_clip(world + normal * metres), across,
                               scene.viewport.y / scene.viewport.x, screens);
}

void write_vertex(Vertex vertex)
{
    vec3 world = vertex.place.xyz + vertex.place.w * rotate(vertex.rotation, vertex.position);
    vec3 normal = rotate(vertex.rotation, vertex.normal);
    v_world = world;
    v_normal = normal;
    v_uvs = vertex.uvs;
    v_color = vertex.color;
    v_tint = vertex.tint;
#ifdef MARI_FACES
    v_dye = vertex.dye;
#endif
    v_material = int(vertex.identity.x);
#if MARI_VALUE_COUNT > 0
    v_now = vertex.now;
    v_before = vertex.before;
#endif
#if defined(INTO_CELLS)
    // The instance is turned to face +Z. Its tint and its place map that view onto its cell.
    v_world = rotate(vertex.rotation, vertex.position + vertex.normal * vertex.identity.z);
    v_tint = vec4(1.0);
    gl_Position = vec4(v_world * vertex.tint.xyz + vertex.place.xyz, 1.0);
#elif defined(PASS_OUTLINE)
    gl_Position =
        outline_position(world, normal, vertex.identity.z * vertex.place.w, vertex.identity.w);
#elif defined(PASS_SHADOW)
    gl_Position = shadow_position(world);
#else
    gl_Position = to_clip(world);
#endif
}

#endif

#if defined(VERTEX)
#include "character_vertex.glsl"
#elif defined(GEOMETRY)
#include "character_geometry.glsl"
#elif defined(INTO_CELLS)
#include "character_cell.glsl"
#else
#include "character_fragment.glsl"
#endif
