// Lines and dots as instanced quads, since core OpenGL has no wide lines. A dot is a line whose
// two ends are one point.
#include "scene.glsl"

uniform float width; // pixels
uniform float opacity;

#ifdef VERTEX

in vec3 start_position;
in vec4 start_color;
in vec3 end_position;
in vec4 end_color;

out vec4 color;
out vec3 offset; // pixels along and across from the start, times clip w; and that w
flat out float span;

// Moves an end that is behind the near plane onto it.
vec4 in_front(vec4 end, vec4 other)
{
    float depth = end.z + end.w, other_depth = other.z + other.w;
    return depth < 0.0 && other_depth > 0.0 ? mix(end, other, depth / (depth - other_depth)) : end;
}

void main()
{
    vec4 start = in_front(to_clip(start_position), to_clip(end_position));
    vec4 end = in_front(to_clip(end_position), to_clip(start_position));
    vec2 along = (end.xy / end.w - start.xy / start.w) * 0.5 * scene.viewport;
    span = length(along);
    along = span > 1e-3 ? along / span : vec2(1.0, 0.0);

    bool at_end = (gl_VertexID & 1) == 1;
    vec2 corner = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * (0.5 * width + 1.0);
    vec2 pixels = corner.x * along + corner.y * vec2(-along.y, along.x);
    gl_Position = at_end ? end : start;
    gl_Position.xy += pixels * 2.0 / scene.viewport * gl_Position.w;
    gl_Position.z -= 1e-4 * gl_Position.w; // so that a mark on a surface counts as in front of it
    offset = vec3(corner.x + (at_end ? span : 0.0), corner.y, 1.0) * gl_Position.w;
    color = at_end ? end_color : start_color;
}

#else

in vec4 color;
in vec3 offset;
flat in float span;
out vec4 fragment;

void main()
{
    vec2 at = offset.xy / offset.z;
    float away = length(vec2(at.x - clamp(at.x, 0.0, span), at.y));
    float coverage = saturate(0.5 * width + 0.5 - away);
    fragment = to_framebuffer(vec4(color.rgb, color.a * opacity * coverage));
}

#endif
