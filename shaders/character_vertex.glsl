// The vertex stage of character.glsl.
#if defined(MODE_BONES)
#include "decode_bones.glsl"
#elif defined(MODE_VAT)
#include "decode_vat.glsl"
#else
#define MARI_VERTEX_STAGE
#include "decode_geometry.glsl"
in uvec4 mari_ids;
out mari_corner g_corner;
out vec4 g_root;
#endif

in vec4 vertex_uvs;
in vec4 vertex_color;
#include "instance.glsl"

#ifdef HAS_GEOMETRY_STAGE
out Vertex g_vertex;
#endif

// In metres, and in heights of the screen. One of the two is 0.
vec2 outline_width(int material, vec4 uvs)
{
    vec2 width = vec2(0.0);
#ifdef PASS_OUTLINE
    width = material_column(material, COLUMN_OUTLINE_WIDTH).xy;
#ifdef HAS_OUTLINE_PICTURE
    Lookup lookup = material_lookup(material, COLUMN_OUTLINE_LOOKUP);
#ifdef HAS_UV_ANIMATION
    vec3 motion = material_column(material, COLUMN_UV_SPEED).xyz * scene.time;
    Lookup mask = material_lookup(material, COLUMN_UV_MASK_LOOKUP);
    if (mask.slots != 0) motion *= mari_picture_data(mask.picture, lookup_uv(mask, uvs), 0.0).b;
    uvs = mtoon_animate_uvs(uvs, motion);
#endif
    if (lookup.slots != 0) width *= mari_picture_data(lookup.picture, lookup_uv(lookup, uvs), 0.0).g;
#endif
#endif
    return width;
}

void main()
{
    mari_playback playback = instance_playback();
    int material = int(mari_ids.y);
    Vertex vertex;
#ifdef MODE_GEOMETRY
    g_corner = mari_read_corner(playback.now);
    g_root = mari_root(playback);
    vertex.position = vertex.normal = vec3(0.0);
#else
    mari_decode(vertex.position, vertex.normal, playback);
#endif
    vertex.uvs = material_uvs(material, vertex_uvs);
    vertex.color = vertex_color;
    vertex.place = instance_place;
    vertex.rotation = instance_rotation;
    vertex.tint = instance_tint;
    vertex.dye = mari_material_color(playback, material);
    vertex.identity = vec4(mari_ids.yx, outline_width(material, vertex.uvs));
    mari_pack_playback(vertex.now, vertex.before, playback);
#ifdef HAS_GEOMETRY_STAGE
    g_vertex = vertex;
#else
    write_vertex(vertex);
#endif
}
