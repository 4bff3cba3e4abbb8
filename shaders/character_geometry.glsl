// The geometry stage of character.glsl: it plays the `geometry` mode, and the effects.

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

in Vertex g_vertex[];

#ifdef MODE_GEOMETRY
#include "decode_geometry.glsl"
in mari_corner g_corner[];
in vec4 g_root[];
#endif

#ifdef EFFECT
#include "effect_triangles.glsl"
#endif

void emit(Vertex vertex, vec4 effect)
{
    write_vertex(vertex);
#ifdef EFFECT
    v_effect = effect;
#endif
    EmitVertex();
}

void main()
{
    Vertex a = g_vertex[0], b = g_vertex[1], c = g_vertex[2];
    vec3 strengths = vec3(0.0);
    bool shown = true;
#ifdef MODE_GEOMETRY
    vec3 positions[3], normals[3];
    shown = mari_decode_triangle(positions, normals, g_corner[0], g_corner[1], g_corner[2],
                                 g_root[0]);
    a.position = positions[0], b.position = positions[1], c.position = positions[2];
    a.normal = normals[0], b.normal = normals[1], c.normal = normals[2];
#endif
#ifdef EFFECT
    shown = apply_effect(strengths, a, b, c) && shown;
#endif
    if (shown) {
        emit(a, vec4(1.0, 0.0, 0.0, strengths.x));
        emit(b, vec4(0.0, 1.0, 0.0, strengths.y));
        emit(c, vec4(0.0, 0.0, 1.0, strengths.z));
    }
}
