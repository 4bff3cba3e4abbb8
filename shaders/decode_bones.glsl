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

// A point and a direction, as the bones so far have moved them.
struct mari_sum {
    vec3 position;
    vec3 normal;
};

void mari_add_bone(inout mari_sum sum, vec3 position, vec3 normal, uint bone, float weight,
                   mari_playback playback)
{
    int texel = MARI_FIRST_BONE + 3 * int(bone);
    mat3x4 rows;
    for (int i = 0; i < 3; i++) {
        rows[i] = mari_record_at(playback.now, texel + i);
#ifdef MARI_CROSS_FADE
        if (playback.fade > 0.0)
            rows[i] = mix(rows[i], mari_record_at(playback.before, texel + i), playback.fade);
#endif
    }
    sum.position += weight * (vec4(position, 1.0) * rows);
    sum.normal += weight * (vec4(normal, 0.0) * rows);
}

#else

vec3 mari_rotate(vec4 rotation, vec3 v)
{
    vec3 twice = 2.0 * cross(rotation.xyz, v);
    return v + rotation.w * twice + cross(rotation.xyz, twice);
}

// Rotations are blended as quaternions and about the bone's own pivot, so that no limb shrinks.
void mari_read_bone(out vec4 rotation, out vec4 place, out vec3 pivot, uint bone,
                    mari_playback playback)
{
    int texel = MARI_FIRST_BONE + 2 * int(bone);
    pivot = uintBitsToFloat(mari_fetch(mari_constants, int(bone)).xyz);
    rotation = normalize(mari_record_at(playback.now, texel));
    place = mari_record_at(playback.now, texel + 1);
#ifdef MARI_CROSS_FADE
    if (playback.fade > 0.0) {
        vec4 before = normalize(mari_record_at(playback.before, texel));
        if (dot(before, rotation) < 0.0) before = -before;
        rotation = normalize(mix(rotation, before, playback.fade));
        place = mix(place, mari_record_at(playback.before, texel + 1), playback.fade);
    }
#endif
}

#if MARI_DUAL_QUATERNION

struct mari_sum {
    vec4 real;
    vec4 dual;
    vec4 heaviest;
    float scale;
};

void mari_add_bone(inout mari_sum sum, vec3 position, vec3 normal, uint bone, float weight,
                   mari_playback playback)
{
    vec4 rotation, place;
    vec3 pivot;
    mari_read_bone(rotation, place, pivot, bone, playback);
    vec3 shift = place.xyz - place.w * mari_rotate(rotation, pivot);
    if (sum.heaviest == vec4(0.0)) sum.heaviest = rotation;
    sum.scale += weight * place.w;
    rotation *= dot(rotation, sum.heaviest) < 0.0 ? -weight : weight;
    sum.real += rotation;
    sum.dual += vec4(rotation.w * shift + cross(shift, rotation.xyz), -dot(shift, rotation.xyz));
}

#else

struct mari_sum {
    vec3 position;
    vec3 normal;
};

void mari_add_bone(inout mari_sum sum, vec3 position, vec3 normal, uint bone, float weight,
                   mari_playback playback)
{
    vec4 rotation, place;
    vec3 pivot;
    mari_read_bone(rotation, place, pivot, bone, playback);
    sum.position += weight * (place.xyz + place.w * mari_rotate(rotation, position - pivot));
    sum.normal += (weight * place.w) * mari_rotate(rotation, normal);
}

#endif
#endif

void mari_add_bones(inout mari_sum sum, vec3 position, vec3 normal, uvec4 bones, vec4 weights,
                    mari_playback playback)
{
    while (weights.x > 0.0) {
        mari_add_bone(sum, position, normal, bones.x, weights.x, playback);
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
#if MARI_DUAL_QUATERNION
    mari_sum sum = mari_sum(vec4(0.0), vec4(0.0), vec4(0.0), 0.0);
#else
    mari_sum sum = mari_sum(vec3(0.0), vec3(0.0));
#endif
    mari_add_bones(sum, position, normal, mari_bones0, mari_weights0, playback);
#if MARI_INFLUENCE_SETS > 1
    mari_add_bones(sum, position, normal, mari_bones1, mari_weights1, playback);
#endif
#if MARI_DUAL_QUATERNION
    float size = length(sum.real);
    vec4 real = sum.real / size, dual = sum.dual / size;
    position = mari_rotate(real, position * sum.scale) + real.w * dual.xyz - dual.w * real.xyz +
               cross(real.xyz, dual.xyz);
    normal = mari_unit(mari_rotate(real, normal));
#else
    position = sum.position;
    normal = mari_unit(sum.normal);
#endif
    mari_apply_root(position, normal, mari_root(playback));
}
