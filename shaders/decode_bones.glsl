// The `bones` mode, for a vertex shader. After decode_common.glsl.
//
// By itself it interpolates a vertex's bones from the clips. To do that only once for an instance,
// a fragment shader defines MARI_POSING and writes mari_pose_texel into the texture mari_poses, and
// the vertex shader defines MARI_POSED. MARI_STILL_MORPHS says that no clip moves a morph.

uniform highp usampler2DArray mari_constants;

vec3 mari_rotate(vec4 rotation, vec3 v)
{
    vec3 twice = 2.0 * cross(rotation.xyz, v);
    return v + rotation.w * twice + cross(rotation.xyz, twice);
}

#if MARI_BONE_TEXELS == 3

// One row of a bone's matrix.
vec4 mari_bone_row(mari_playback playback, int bone, int row)
{
#ifdef MARI_POSED
    return mari_posed(playback, MARI_FIRST_BONE + bone, row);
#else
    int texel = MARI_FIRST_BONE + 3 * bone + row;
    vec4 value = mari_record_at(playback.now, texel);
#ifdef MARI_CROSS_FADE
    if (playback.fade > 0.0)
        value = mix(value, mari_record_at(playback.before, texel), playback.fade);
#endif
    return value;
#endif
}

#else

// It turns and scales a point about `pivot`, and puts the pivot at `place`, whose w is the scale.
struct mari_bone {
    vec4 rotation;
    vec4 place;
    vec3 pivot;
};

// Rotations are blended as quaternions and about the bone's own pivot, so that no limb shrinks.
mari_bone mari_read_bone(mari_playback playback, int bone)
{
#ifdef MARI_POSED
    int column = MARI_FIRST_BONE + bone;
    return mari_bone(mari_posed(playback, column, 0), mari_posed(playback, column, 1), vec3(0.0));
#else
    int texel = MARI_FIRST_BONE + 2 * bone;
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
    return mari_bone(rotation, place, uintBitsToFloat(mari_fetch(mari_constants, bone).xyz));
#endif
}

vec3 mari_move(mari_bone bone, vec3 point)
{
    return bone.place.xyz + bone.place.w * mari_rotate(bone.rotation, point - bone.pivot);
}

#endif

#ifdef MARI_POSING

// One of a bone's texels, with the root applied and the pivot moved to the origin.
vec4 mari_pose_bone(mari_playback playback, int number, int row)
{
    vec4 root = mari_root(playback);
#if MARI_BONE_TEXELS == 3
    vec4 own = mari_bone_row(playback, number, row);
#if MARI_MOVES_ROOT
    if (row != 1) {
        vec4 other = mari_bone_row(playback, number, 2 - row);
        own = cos(root.w) * own + float(1 - row) * sin(root.w) * other;
    }
    own.w += root[row];
#endif
    return own;
#else
    mari_bone bone = mari_read_bone(playback, number);
    vec4 rotation = bone.rotation;
    vec3 origin = mari_move(bone, vec3(0.0));
#if MARI_MOVES_ROOT
    vec4 turn = vec4(0.0, sin(0.5 * root.w), 0.0, cos(0.5 * root.w));
    turn = normalize(turn); // a GPU's sine and cosine are rough
    rotation = turn.w * rotation + turn.y * rotation.zwxy * vec4(1.0, 1.0, -1.0, -1.0);
    origin = mari_rotate(turn, origin) + root.xyz;
#endif
    return row == 0 ? rotation : vec4(origin, bone.place.w);
#endif
}

// `at` is the column and the row within the instance's block of mari_poses.
uvec4 mari_pose_texel(mari_playback playback, ivec2 at)
{
    if (at.x < MARI_FIRST_BONE) return floatBitsToUint(mari_head(playback, at.x));
    return floatBitsToUint(mari_pose_bone(playback, at.x - MARI_FIRST_BONE, at.y));
}

#else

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

// The loops here test at their ends. A software renderer runs the whole body of the turn in which
// a loop's test fails, so a test at the start would cost it one more turn.
void mari_apply_morphs(inout vec3 position, inout vec3 normal, mari_playback playback)
{
#if MARI_MORPH_COUNT > 0 && (defined(MARI_FACES) || !defined(MARI_STILL_MORPHS))
#ifdef MARI_STILL_MORPHS
    if (playback.face < 0) return;
#endif
    if (mari_ids.w == 0u) return;
    uint texel = mari_ids.z, end = mari_ids.z + mari_ids.w;
    do {
        uvec4 delta = mari_fetch(mari_constants, int(texel));
        int morph = int(delta.y >> 16);
        float weight = mari_head(playback, 2 + (morph >> 2))[morph & 3];
        position += mari_unpack_offset(delta.xy) * (weight * MARI_DELTA_POSITION_RANGE);
        normal += mari_unpack_offset(delta.zw) * (weight * MARI_DELTA_NORMAL_RANGE);
    } while (++texel < end);
#endif
}

// Adds one bone's share to the sums, whose w only dual quaternions use.
void mari_add_bone(inout vec4 points, inout vec4 turns, vec3 position, vec3 normal, int number,
                   float weight, mari_playback playback)
{
#if MARI_BONE_TEXELS == 3
    vec4 rows[3];
    for (int i = 0; i < 3; i++) rows[i] = mari_bone_row(playback, number, i);
    vec4 point = vec4(position, 1.0);
    points.xyz += weight * vec3(dot(rows[0], point), dot(rows[1], point), dot(rows[2], point));

    // The inverse transpose, less its size, keeps a normal upright on a stretched surface.
    vec3 x = cross(rows[1].xyz, rows[2].xyz), y = cross(rows[2].xyz, rows[0].xyz);
    vec3 z = cross(rows[0].xyz, rows[1].xyz);
    vec3 turned = mari_unit(vec3(dot(x, normal), dot(y, normal), dot(z, normal)));
    turns.xyz += (dot(rows[0].xyz, x) < 0.0 ? -weight : weight) * turned;
#else
    mari_bone bone = mari_read_bone(playback, number);
    vec3 moved = mari_move(bone, position);
    vec4 rotation = bone.rotation;
#if MARI_DUAL_QUATERNION
    // Each bone's result is weighted by its quaternion; the sum is divided by theirs.
    rotation *= dot(rotation, turns) < 0.0 ? -weight : weight;
    points += vec4(rotation.w * moved + cross(moved, rotation.xyz), -dot(moved, rotation.xyz));
    turns += rotation;
#else
    points.xyz += weight * moved;
    turns.xyz += weight * mari_rotate(rotation, normal);
#endif
#endif
}

// The weights come heaviest first.
void mari_add_bones(inout vec4 points, inout vec4 turns, vec3 position, vec3 normal, uvec4 bones,
                    vec4 weights, mari_playback playback)
{
    do {
        mari_add_bone(points, turns, position, normal, int(bones.x), weights.x, playback);
        bones = bones.yzwx;
        weights = vec4(weights.yzw, 0.0);
    } while (weights.x > 0.0);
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
    if (mari_weights1.x > 0.0)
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

#endif
