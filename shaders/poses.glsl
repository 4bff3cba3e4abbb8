// Fills the texture mari_poses: a quad for each instance, and a fragment for each texel of its pose.
#include "scene.glsl"
#include "decode_common.glsl"

const ivec2 pose_size = ivec2(MARI_POSE_WIDTH, MARI_BONE_TEXELS);

#ifdef VERTEX
#include "instance.glsl"

uniform vec2 texture_size;
flat out vec4 v_now;
flat out vec4 v_before;

void main()
{
    mari_pack_playback(v_now, v_before, instance_playback());
    ivec2 block = ivec2(gl_InstanceID % MARI_POSES_A_ROW, gl_InstanceID / MARI_POSES_A_ROW);
    ivec2 corner = (block + ivec2(gl_VertexID & 1, gl_VertexID >> 1)) * pose_size;
    gl_Position = vec4(2.0 * vec2(corner) / texture_size - 1.0, 0.0, 1.0);
}

#else
#define MARI_POSING
#include "decode_bones.glsl"

flat in vec4 v_now;
flat in vec4 v_before;
out uvec4 texel;

void main()
{
    ivec2 at = ivec2(uvec2(gl_FragCoord.xy) % uvec2(pose_size));
    texel = mari_pose_texel(mari_unpack_playback(v_now, v_before), at);
}

#endif
