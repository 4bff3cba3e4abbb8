// What the decoders of all three modes share: records, clips and the root.
// GLSL ES 3.00 or GLSL 3.30, after the bake's #define lines. docs/reference/bake-format.md has the layouts.

uniform highp usampler2DArray mari_faces; // a record's head for each instance with expressions

// A moment between two records. A live character's is (its record, its record, 0).
struct mari_cursor {
    int frame;
    int next;
    float blend;
};

uvec4 mari_fetch(highp usampler2DArray pages, int texel)
{
    int row = texel >> 11;
    int rows = textureSize(pages, 0).y;
    int page = int((float(row) + 0.5) / float(rows)); // many GPUs have no integer division
    return texelFetch(pages, ivec3(texel & 2047, row - page * rows, page), 0);
}

// `clip` holds the first frame, the number of intervals, the frame rate, and 1 for a loop.
mari_cursor mari_seek(vec4 clip, float seconds)
{
    float at = seconds * clip.z;
    if (clip.w > 0.5) at -= clip.y * floor(at / max(clip.y, 1.0));
    at = clamp(at, 0.0, clip.y);
    float whole = min(floor(at), max(clip.y - 1.0, 0.0));
    return mari_cursor(int(clip.x + whole), int(clip.x + min(whole + 1.0, clip.y)), at - whole);
}

#ifdef MARI_POSED

// Every instance's pose for this frame, as mari_pose_texel of decode_bones.glsl wrote it. A pose is
// a block of MARI_BONE_TEXELS rows, with a column for each texel of a record's head and each bone.
uniform highp usampler2D mari_poses;

struct mari_playback {
    ivec2 corner; // of its pose
    int face;
};

mari_playback mari_find_pose(int pose, int face)
{
    uint row = uint(pose) / uint(MARI_POSES_A_ROW);
    ivec2 block = ivec2(pose - int(row) * MARI_POSES_A_ROW, row);
    return mari_playback(block * ivec2(MARI_POSE_WIDTH, MARI_BONE_TEXELS), face);
}

vec4 mari_posed(mari_playback playback, int column, int row)
{
    return uintBitsToFloat(texelFetch(mari_poses, playback.corner + ivec2(column, row), 0));
}

vec4 mari_head(mari_playback playback, int texel)
{
    return mari_posed(playback, texel, 0);
}

void mari_pack_playback(out vec4 now, out vec4 before, mari_playback playback)
{
    now = vec4(playback.corner, playback.face, 0.0);
    before = vec4(0.0);
}

mari_playback mari_unpack_playback(vec4 now, vec4 before)
{
    return mari_playback(ivec2(now.xy), int(now.z));
}

#else

uniform highp usampler2DArray mari_frames; // a record a frame, or a live character

struct mari_playback {
    mari_cursor now;
    mari_cursor before; // read only where MARI_CROSS_FADE is defined
    float fade;         // the share of `before`
    int face;           // which head of mari_faces, or -1; read only where MARI_FACES is defined
};

vec4 mari_record(int frame, int texel)
{
    return uintBitsToFloat(mari_fetch(mari_frames, frame * MARI_RECORD_SIZE + texel));
}

vec4 mari_record_at(mari_cursor cursor, int texel)
{
    return mix(mari_record(cursor.frame, texel), mari_record(cursor.next, texel), cursor.blend);
}

// A texel of morph weights or a material value: that of the clips, plus the instance's own.
vec4 mari_head(mari_playback playback, int texel)
{
    vec4 value = mari_record_at(playback.now, texel);
#ifdef MARI_CROSS_FADE
    if (playback.fade > 0.0)
        value = mix(value, mari_record_at(playback.before, texel), playback.fade);
#endif
#ifdef MARI_FACES
    if (playback.face >= 0) {
        vec4 own = uintBitsToFloat(mari_fetch(mari_faces, playback.face * MARI_FIRST_BONE + texel));
        vec4 most = max(max(value, own), 1.0); // two blinks shut an eye no further than one
        value = texel < MARI_FIRST_VALUE ? min(value + own, most) : value + own;
    }
#endif
    return value;
}

// These two hand a playback from one stage to the next, in flat varyings.
void mari_pack_playback(out vec4 now, out vec4 before, mari_playback playback)
{
    now = vec4(playback.now.frame, playback.now.next, playback.now.blend, playback.fade);
    before = vec4(playback.before.frame, playback.before.next, playback.before.blend, playback.face);
}

mari_playback mari_unpack_playback(vec4 now, vec4 before)
{
    return mari_playback(mari_cursor(int(now.x), int(now.y), now.z),
                         mari_cursor(int(before.x), int(before.y), before.z), now.w, int(before.w));
}

#endif

// What expressions add to a material value. `driven` is its number in the bake, or -1.
vec4 mari_material_change(mari_playback playback, int driven)
{
#if MARI_VALUE_COUNT > 0
    if (driven >= 0) return mari_head(playback, MARI_FIRST_VALUE + driven);
#endif
    return vec4(0.0);
}

// An instance's own colour for a material, for mtoon_dye. The first texel of its head says whether
// it has any. They then follow the head, in the place of the next heads.
vec4 mari_material_color(mari_playback playback, int material)
{
#ifdef MARI_FACES
    int head = playback.face * MARI_FIRST_BONE;
    if (head >= 0 && mari_fetch(mari_faces, head).x != 0u)
        return uintBitsToFloat(mari_fetch(mari_faces, head + MARI_FIRST_BONE + material));
#endif
    return vec4(1.0, 1.0, 1.0, 0.0);
}

vec3 mari_unit(vec3 v)
{
    float length_sq = dot(v, v);
    return length_sq > 1e-24 ? v * inversesqrt(length_sq) : vec3(0.0, 1.0, 0.0);
}

// A place in xyz and a turn about +Y in w. A pose has it in its bones already.
vec4 mari_root(mari_playback playback)
{
#if MARI_MOVES_ROOT && !defined(MARI_POSED)
    vec4 root = mari_record_at(playback.now, 0);
#ifdef MARI_CROSS_FADE
    vec4 change = mari_record_at(playback.before, 0) - root;
    change.w -= 6.2831853 * floor(change.w / 6.2831853 + 0.5); // the shorter way round
    root += change * playback.fade;
#endif
    return root;
#else
    return vec4(0.0);
#endif
}

void mari_apply_root(inout vec3 position, inout vec3 normal, vec4 root)
{
#if MARI_MOVES_ROOT && !defined(MARI_POSED)
    float c = cos(root.w), s = sin(root.w);
    mat3 turn = mat3(c, 0.0, -s, 0.0, 1.0, 0.0, s, 0.0, c);
    position = turn * position + root.xyz;
    normal = turn * normal;
#endif
}
