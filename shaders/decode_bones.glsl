// The `bones` mode, for a vertex shader. After decode_common.glsl.

uniform highp usampler2DArray mari_constants;

in vec3 mari_position;
in vec3 mari_normal;
in uvec4 mari_ids;
in uvec4 mari_bones0;
in vec4 mari_weights0;
#if MARI_INFLUENCE_SETS > 1
in uvec4 mari_bones1;
in vec4 mari_weights1;
#endif

vec3 mari_unpack_offset(uvec2 words)
{
    return vec3(ivec3(words.x << 16, words.x, words.y << 16) >> 16) / 32767.0;
}

void mari_apply_morphs(inout vec3 position, inout vec3 normal, mari_playback playback)
{
#if MARI_MORPH_COUNT > 0
    for (uint i = 0u; i < mari_ids.w; i++) {
        uvec4 delta = mari_fetch(mari_constants, int(mari_ids.z + i));
        int morph = int(delta.y >> 16);
        float weight = mari_head(playback, 2 + (morph >> 2))[morph & 3];
        position += mari_unpack_offset(delta.xy) * (weight * MARI_DELTA_POSITION_RANGE);
        normal += mari_unpack_offset(delta.zw) * (weight * MARI_DELTA_NORMAL_RANGE);
    }
#endif
}

#if MARI_BONE_TEXELS == 3

// Adds one bone's share to the sums, whose w is not used here.
void mari_add_bone(inout vec4 points, inout vec4 turns, vec3 position, vec3 normal, uint bone,
                   float weight, mari_playback playback)
{
    int texel = MARI_FIRST_BONE + 3 * int(bone);
    vec4 rows[3];
    for (int i = 0; i < 3; i++) {
        rows[i] = mari_record_at(playback.now, texel + i);
#ifdef MARI_CROSS_FADE
        if (playback.fade > 0.0)
            rows[i] = mix(rows[i], mari_record_at(playback.before, texel + i), playback.fade);
#endif
    }
    vec4 point = vec4(position, 1.0);
    points.xyz += weight * vec3(dot(rows[0], point), dot(rows[1], point), dot(rows[2], point));

    // The inverse transpose, less its size, keeps a normal upright on a stretched surface.
    vec3 x = cross(rows[1].xyz, rows[2].xyz), y = cross(rows[2].xyz, rows[0].xyz);
    vec3 z = cross(rows[0].xyz, rows[1].xyz);
    vec3 turned = mari_unit(vec3(dot(x, normal), dot(y, normal), dot(z, normal)));
    turns.xyz += (dot(rows[0].xyz, x) < 0.0 ? -weight : weight) * turned;
}

#else

vec3 mari_rotate(vec4 rotation, vec3 v)
{
    vec3 twice = 2.0 * cross(rotation.xyz, v);
    return v + rotation.w * twice + cross(rotation.xyz, twice);
}

// Rotations are blended as quaternions and about the bone's own pivot, so that no limb shrinks.
void mari_add_bone(inout vec4 points, inout vec4 turns, vec3 position, vec3 normal, uint bone,
                   float weight, mari_playback playback)
{
    int texel = MARI_FIRST_BONE + 2 * int(bone);
    vec3 pivot = uintBitsToFloat(mari_fetch(mari_constants, int(bone)).xyz);
    vec4 rotation = normalize(mari_record_at(playback.now, texel));
    vec4 place = mari_record_at(playback.now, texel + 1);
#ifdef MARI_CROSS_FADE
    if (playback.fade > 0.0) {
        vec4 before = normalize(mari_record_at(playback.before, texel));
        if (dot(before, rotation) < 0.0) before = -before;
        rotation = normalize(mix(rotation, before, playback.fade));
        place = mix(place, mari_record_at(playback.before, texel + 1), playback.fade);
    }
#endif
    vec3 moved = place.xyz + place.w * mari_rotate(rotation, position - pivot);
#if MARI_DUAL_QUATERNION
    // Each bone's result is weighted by its quaternion; the sum is divided by theirs.
    rotation *= dot(rotation, turns) < 0.0 ? -weight : weight;
    points += vec4(rotation.w * moved + cross(moved, rotation.xyz), -dot(moved, rotation.xyz));
    turns += rotation;
#else
    points.xyz += weight * moved;
    turns.xyz += weight * mari_rotate(rotation, normal);
#endif
}

#endif

void mari_add_bones(inout vec4 points, inout vec4 turns, vec3 position, vec3 normal, uvec4 bones,
                    vec4 weights, mari_playback playback)
{
    while (weights.x > 0.0) {
        mari_add_bone(points, turns, position, normal, bones.x, weights.x, playback);
        bones = bones.yzwx;
        weights = vec4(weights.yzw, 0.0);
    }
}

// This vertex in the instance's own space. The normal has unit length.
void mari_decode(out vec3 position, out vec3 normal, mari_playback playback)
{
    position = mari_position;
    normal = mari_normal;
    mari_apply_morphs(position, normal, playback);
    vec4 points = vec4(0.0), turns = vec4(0.0);
    mari_add_bones(points, turns, position, normal, mari_bones0, mari_weights0, playback);
#if MARI_INFLUENCE_SETS > 1
    mari_add_bones(points, turns, position, normal, mari_bones1, mari_weights1, playback);
#endif
#if MARI_DUAL_QUATERNION
    position = turns.w * points.xyz - points.w * turns.xyz + cross(turns.xyz, points.xyz);
    position /= dot(turns, turns);
    normal = mari_unit(mari_rotate(normalize(turns), normal));
#else
    position = points.xyz;
    normal = mari_unit(turns.xyz);
#endif
    mari_apply_root(position, normal, mari_root(playback));
}
