// The formulas of VRMC_materials_mtoon 1.0, and the normal mapping that it shares with glTF.
// The native renderer and the web player both use this file, so it reads no uniform and no texture.
// Positions and directions may be in any one space. It needs decode_common.glsl before it.

// Turns clockwise, by an angle's cosine and sine.
vec2 turn_uv(vec2 uv, vec2 turn)
{
    return vec2(dot(uv, turn), uv.y * turn.x - uv.x * turn.y);
}

// Moves both UV sets. `motion` holds how far they have scrolled, and then the angle.
vec4 mtoon_animate_uvs(vec4 uvs, vec3 motion)
{
    vec2 turn = vec2(cos(motion.z), sin(motion.z));
    return vec4(turn_uv(uvs.xy - 0.5, turn), turn_uv(uvs.zw - 0.5, turn)) + 0.5 + motion.xyxy;
}

// The tangents come from how the position and the UVs change across the screen, so a bake need not
// store any. `front_normal` is `normal` before it was reversed for a back face.
vec3 map_normal(vec3 normal, vec3 front_normal, vec3 texel, float strength, vec3 position_dx,
                vec3 position_dy, vec2 uv_dx, vec2 uv_dy)
{
    vec3 across_y = cross(position_dy, normal), across_x = cross(normal, position_dx);
    vec3 tangent = across_y * uv_dx.x + across_x * uv_dy.x;
    vec3 bitangent = across_y * uv_dx.y + across_x * uv_dy.y;
    strength *= inversesqrt(max(max(dot(tangent, tangent), dot(bitangent, bitangent)), 1e-36));
    // Whichever way the screen runs; and on a back face they are reversed with the normal.
    strength *= sign(dot(cross(position_dx, position_dy), front_normal));
    vec3 bend = texel * 2.0 - 1.0;
    // A map's green points up, and glTF's V runs down.
    return mari_unit((tangent * bend.x - bitangent * bend.y) * strength + normal * bend.z);
}

// Takes the share `dye.w` of the hue out of a base or shade colour, and multiplies it by `dye.rgb`.
// Multiplying alone could not turn a blue skirt red.
vec3 mtoon_dye(vec3 color, vec4 dye)
{
    return mix(color, vec3(max(color.r, max(color.g, color.b))), dye.w) * dye.rgb;
}

vec2 mtoon_matcap_uv(vec3 normal, vec3 to_eye, vec3 camera_up)
{
    vec3 right = mari_unit(cross(camera_up, to_eye));
    return 0.5 + 0.495 * vec2(dot(right, normal), -dot(cross(to_eye, right), normal));
}

// `upward` is the part of the normal that points to the sky.
vec3 mtoon_ambient(float upward, float equalization, vec3 sky, vec3 ground)
{
    return mix(mix(ground, sky, 0.5 + 0.5 * upward), mix(ground, sky, 0.5), equalization);
}

// `facing` is the cosine between the normal and the light, plus the shading shift. The step from
// shade to base is never sharper than a pixel, which MSAA could not smooth; `normal_change` is how
// much the normal changes across this one.
vec3 mtoon_diffuse(vec3 base, vec3 shade, float facing, float toony, float normal_change,
                   vec3 light, vec3 ambient)
{
    float width = max(2.0 - 2.0 * toony, clamp(0.7 * normal_change, 1e-4, 0.25));
    float lit = clamp(0.5 + facing / width, 0.0, 1.0);
    return mix(shade, base, lit) * light + base * ambient;
}

// The matcap and the parametric rim, before the rim's picture and its lighting. `to_viewer` is the
// cosine between the normal and the direction to the eye.
vec3 mtoon_rim(vec3 matcap, vec3 rim, float to_viewer, float lift, float power)
{
    return matcap + rim * pow(clamp(1.0 - to_viewer + lift, 1e-6, 1.0), power);
}

// A rim or an outline takes this share of the light that falls on it.
vec3 mtoon_partly_lit(vec3 color, vec3 light, float lighting_mix)
{
    return color * mix(vec3(1.0), light, lighting_mix);
}

// Moves a vertex of an outline outwards by `screens` heights of the screen. `across` is its normal
// in the camera's X and Y.
vec4 mtoon_widen_outline(vec4 clip, vec2 across, float height_over_width, float screens)
{
    clip.xy += across * vec2(height_over_width, 1.0) * (2.0 * screens * clip.w);
    clip.z += 1e-6 * clip.w; // where it has no width, the surface wins
    return clip;
}
