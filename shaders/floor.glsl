// The floor, and with BLUR one direction of the blur of its shadow mask.
//
// The mask lies in screen space, so its detail follows the camera whatever the size of the crowd.
// Its channels hold the shadows of what is low, middling and high above the floor. Each is
// blurred by a different width, which keeps a shadow sharp at the feet and soft at the head.
// The fourth holds what is low again, blurred widely: the dimness around a sole.
#include "scene.glsl"

#ifdef VERTEX

out vec3 world;

void main()
{
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    world = scene.floor_disc.xyz + vec3(corner.x, 0.0, corner.y) * scene.floor_disc.w;
    gl_Position = to_clip(world);
}

#else

in vec3 world;
out vec4 fragment;

uniform sampler2D mask;

vec4 mask_at(vec4 clip)
{
    return textureLod(mask, clip.xy * (0.5 / clip.w) + 0.5, 0.0);
}

#ifdef BLUR

uniform vec3 direction; // a unit vector along the floor

void main()
{
    const int reach = 6;
    vec4 centre = to_clip(world);
    vec4 stride = scene.clip_from_world * vec4(direction * (scene.shadow_cast.w / 2.8), 0.0);
    // In taps. Where the floor is foreshortened they widen, to hide the mask's texels.
    vec2 moved = (centre.xy + stride.xy) / (centre.w + stride.w) - centre.xy / centre.w;
    float tap_texels = length(0.5 * moved * vec2(textureSize(mask, 0)));
    vec4 deviations = max(vec4(0.6, 1.5, 2.8, 2.8), min(0.7 / tap_texels, 2.8));
    vec4 sum = vec4(0.0), total = vec4(0.0);
    for (int i = -reach; i <= reach; i++) {
        vec4 weight = exp(-0.5 * float(i * i) / (deviations * deviations));
        sum += weight * mask_at(centre + float(i) * stride);
        total += weight;
    }
    fragment = sum / total;
}

#else

uniform vec4 color;
uniform vec4 shadow_color;
uniform float has_shadows;
uniform float grid_spacing;

float grid_lines()
{
    vec2 cell = world.xz / max(grid_spacing, 1e-9);
    vec2 pixel = fwidth(cell);
    vec2 line = clamp(1.0 - abs(fract(cell + 0.5) - 0.5) / pixel, 0.0, 1.0);
    line *= 1.0 - smoothstep(0.05, 0.4, pixel); // before they crowd into a moire
    return grid_spacing > 0.0 ? max(line.x, line.y) : 0.0;
}

void main()
{
    float rim = distance(world, scene.floor_disc.xyz) / scene.floor_disc.w;
    vec4 covered = mask_at(to_clip(world)) * has_shadows * shadow_color.a;
    float shadow = 1.0 - (1.0 - dot(covered.rgb, vec3(0.95, 0.8, 0.62))) * (1.0 - covered.a);
    float dark = max(shadow, 0.3 * grid_lines()) * (1.0 - smoothstep(0.7, 1.0, rim));
    float lit = color.a * (1.0 - smoothstep(0.1, 1.0, rim)) * (1.0 - dark);
    fragment = to_framebuffer(
        vec4((color.rgb * lit + shadow_color.rgb * dark) / max(lit + dark, 1e-6), lit + dark));
}

#endif
#endif
