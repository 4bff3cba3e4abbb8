// An instance's attributes, for a vertex shader. After scene.glsl and decode_common.glsl.

// As mari_gpu_instance in src/render/model.h.
in vec4 instance_place;
in vec4 instance_rotation;
in vec4 instance_tint;
in vec4 instance_clip;
in vec4 instance_clock;
#ifdef MARI_CROSS_FADE
in vec4 instance_previous;
in vec4 instance_fade;
#endif

#ifdef MARI_POSED

uniform int first_pose; // that of the draw call's first instance

mari_playback instance_playback()
{
    return mari_find_pose(first_pose + gl_InstanceID, int(instance_clock.z));
}

#else

mari_playback instance_playback()
{
    mari_cursor now = mari_seek(instance_clip, instance_clock.x + instance_clock.y * scene.time);
    mari_playback playback = mari_playback(now, now, 0.0, int(instance_clock.z));
#ifdef MARI_CROSS_FADE
    playback.before = mari_seek(instance_previous, instance_fade.x + instance_fade.y * scene.time);
    playback.fade = saturate((instance_fade.z - scene.time) * instance_fade.w);
#endif
    return playback;
}

#endif
