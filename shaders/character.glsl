// A bake's instances, in every pass. The renderer defines:
//   MODE_BONES, MODE_VAT or MODE_GEOMETRY
//   PASS_SURFACE, PASS_OUTLINE, PASS_NORMALS, PASS_SHADOW (the floor's mask), PASS_DEPTH, or
//   PASS_CAPTURE (for transform feedback)
//   EFFECT with EFFECT_DISSOLVE, EFFECT_SHATTER or EFFECT_HOLOGRAM, or none of them
//   MARI_POSED for instances that poses.glsl has posed
//   HAS_GEOMETRY_STAGE, and a HAS_ for each feature that some material uses
#include "scene.glsl"
#include "decode_common.glsl"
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
    vec4 tint;     // with the effect's progress in w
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

vec3 rotate(vec4 rotation, vec3 v)
{
    vec3 twice = 2.0 * cross(rotation.xyz, v);
    return v + rotation.w * twice + cross(rotation.xyz, twice);
}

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
#if defined(PASS_OUTLINE)
    gl_Position =
        outline_position(world, normal, vertex.identity.z * vertex.place.w, vertex.identity.w);
#elif defined(PASS_SHADOW)
    // Flat on the floor, with the height for a depth, so that the lowest surface is kept.
    float height = world.y - scene.floor_disc.y;
    gl_Position = to_clip(world + scene.shadow_cast.xyz * height);
    gl_Position.z = gl_Position.w * height / (abs(height) + 20.0 * scene.shadow_cast.w);
#else
    gl_Position = to_clip(world);
#endif
}

#endif

#if defined(VERTEX)
#include "character_vertex.glsl"
#elif defined(GEOMETRY)
#include "character_geometry.glsl"
#else
#include "character_fragment.glsl"
#endif
