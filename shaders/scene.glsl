// What every program knows of the frame. src/render/scene.h has the same layout.

layout(std140, row_major) uniform Scene {
    mat4 clip_from_world;
    vec4 eye; // a place, or with w = 0 the direction towards an orthographic camera
    vec4 camera_right;
    vec4 camera_up;
    vec4 light_direction;
    vec4 light_color;
    vec4 sky;
    vec4 ground;
    vec4 floor_disc;  // its centre and radius
    vec4 shadow_cast; // in xyz, how a shadow moves for each metre of height; in w, its softness
    vec4 haze;        // its colour and density
    vec2 viewport;    // pixels
    float time;
    float encode_srgb;
    float haze_start;
} scene;

vec4 to_clip(vec3 world)
{
    return scene.clip_from_world * vec4(world, 1.0);
}

vec3 rotate(vec4 rotation, vec3 v)
{
    vec3 twice = 2.0 * cross(rotation.xyz, v);
    return v + rotation.w * twice + cross(rotation.xyz, twice);
}

vec3 direction_to_eye(vec3 world)
{
    return normalize(scene.eye.xyz - world * scene.eye.w);
}

// Flat on the floor, with the height for a depth, so that the lowest surface is kept.
vec4 shadow_position(vec3 world)
{
    float height = world.y - scene.floor_disc.y;
    vec4 clip = to_clip(world + scene.shadow_cast.xyz * height);
    clip.z = clip.w * height / (abs(height) + 20.0 * scene.shadow_cast.w);
    return clip;
}

// A point's shadow, shared among the channels of the floor's mask by its height.
vec4 shadow_mask(vec3 world)
{
    float height = (world.y - scene.floor_disc.y) / scene.shadow_cast.w;
    vec2 above = smoothstep(vec2(0.0, 4.0), vec2(7.0, 26.0), vec2(height));
    return vec4(1.0 - above.x, above.x - above.y, above.y, 1.0 - smoothstep(0.5, 3.0, height));
}

vec3 through_haze(vec3 color, vec3 world)
{
    float hazy = max(distance(world, scene.eye.xyz) - scene.haze_start, 0.0) * scene.haze.w;
    return mix(scene.haze.rgb, min(color, 1.0), exp(-hazy));
}

float saturate(float value)
{
    return clamp(value, 0.0, 1.0);
}

vec3 to_srgb(vec3 color)
{
    vec3 curved = 1.055 * pow(max(color, 0.0), vec3(1.0 / 2.4)) - 0.055;
    return mix(curved, color * 12.92, lessThan(color, vec3(0.0031308)));
}

// From a linear colour with straight alpha to what the framebuffer takes.
vec4 to_framebuffer(vec4 color)
{
    color = clamp(color, 0.0, 1.0);
    if (scene.encode_srgb > 0.5) color.rgb = to_srgb(color.rgb);
    return vec4(color.rgb * color.a, color.a);
}
